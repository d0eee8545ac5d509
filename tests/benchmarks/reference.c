/* The reference for move listing: depth first over the board and a trie whose node is a letter
   mask and a first child, ANDed with the rack's mask. It reads the arrays that the kernel reads. */

#include <stdint.h>

enum { NONE = 255, OPPONENT = 2 };

static const int64_t *trie;
static const uint8_t *neighbours, *letters, *owners;
static uint8_t held[64], in_use[256], path[512], *out;
static int64_t rack_mask, moves;

static void step(int cell, int64_t node, int depth, int placed, int theirs) {
    int64_t follows = trie[2 * node], children = trie[2 * node + 1] >> 1;
    int from_rack = letters[cell] == NONE;
    int64_t options = follows & (from_rack ? rack_mask : (int64_t)1 << letters[cell]);
    if (!options) return;
    placed += from_rack;
    theirs += owners[cell] == OPPONENT;
    in_use[cell] = 1;
    for (; options; options &= options - 1) {
        int letter = __builtin_ctzll(options);
        int64_t bit = (int64_t)1 << letter;
        int64_t next = children + __builtin_popcountll(follows & (bit - 1));
        path[2 * depth] = cell;
        path[2 * depth + 1] = letter;
        if (placed && trie[2 * next + 1] & 1) {
            moves += theirs ? theirs : 1;
            if (out) {
                *out++ = depth + 1;
                for (int at = 0; at < 2 * depth + 2; at++) *out++ = path[at];
            }
        }
        if (!trie[2 * next]) continue;
        if (from_rack && !--held[letter]) rack_mask &= ~bit;
        for (const uint8_t *near = neighbours + 8 * cell; *near != NONE; near++)
            if (!in_use[*near]) step(*near, next, depth + 1, placed, theirs);
        if (from_rack) held[letter]++, rack_mask |= bit;
    }
    in_use[cell] = 0;
}

/* Counts the moves. Unless `placements` is null, it also writes them there. */
int64_t list_moves(const int64_t *trie_, const uint8_t *neighbours_, const uint8_t *letters_,
                   const uint8_t *owners_, int cells, const uint8_t *rack, int stones,
                   uint8_t *placements) {
    trie = trie_, neighbours = neighbours_, letters = letters_, owners = owners_, out = placements;
    rack_mask = moves = 0;
    for (int letter = 0; letter < 64; letter++) held[letter] = 0;
    for (int at = 0; at < stones; at++) held[rack[at]]++, rack_mask |= (int64_t)1 << rack[at];
    for (int cell = 0; cell < cells; cell++) {
        step(cell, 0, 0, 0, 0);
        for (int64_t left = letters[cell] == NONE ? rack_mask : 0; left; left &= left - 1) {
            moves++;
            if (out) *out++ = 1, *out++ = cell, *out++ = __builtin_ctzll(left);
        }
    }
    return moves;
}
