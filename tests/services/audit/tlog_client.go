// Checks a tiled log with Go's own sumdb packages, for test_tiles_with_go.py.
//
// Arguments: a verifier key, an earlier checkpoint, a later one, and proofs for the later one.
// It prints "GET path" for each tile that it wants, and reads the tile as a line of base64.
package main

import (
	"bufio"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"log"
	"os"
	"reflect"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

var input = bufio.NewReader(os.Stdin)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func insist(condition bool, otherwise string) {
	if !condition {
		log.Fatal(otherwise)
	}
}

// C2SP leaves the height out of a path, and says "entries" where Go says "data".
func fetch(tile tlog.Tile) []byte {
	fmt.Println("GET", strings.NewReplacer("tile/8/data", "tile/entries", "tile/8", "tile").Replace(tile.Path()))
	return must(base64.StdEncoding.DecodeString(must(input.ReadString('\n'))))
}

type tiles map[tlog.Tile][]byte

func (tiles) Height() int                     { return 8 }
func (tiles) SaveTiles([]tlog.Tile, [][]byte) {}
func (seen tiles) ReadTiles(wanted []tlog.Tile) (contents [][]byte, err error) {
	for _, tile := range wanted {
		if seen[tile] == nil {
			seen[tile] = fetch(tile)
		}
		contents = append(contents, seen[tile])
	}
	return contents, nil
}

func open(signed string) tlog.Tree {
	opened := must(note.Open([]byte(signed), note.VerifierList(must(note.NewVerifier(os.Args[1])))))
	lines := strings.Split(opened.Text, "\n")
	return tlog.Tree{N: must(strconv.ParseInt(lines[1], 10, 64)), Hash: must(tlog.ParseHash(lines[2]))}
}

func checkEntries(tree tlog.Tree, hashes tlog.HashReader) {
	for start := int64(0); start < tree.N; start += 256 {
		var indexes []int64
		for at := start; at < start+256 && at < tree.N; at++ {
			indexes = append(indexes, tlog.StoredHashIndex(0, at))
		}
		bundle := fetch(tlog.Tile{H: 8, L: -1, N: start / 256, W: len(indexes)})
		for _, leaf := range must(hashes.ReadHashes(indexes)) {
			end := 2 + int(binary.BigEndian.Uint16(bundle))
			insist(tlog.RecordHash(bundle[2:end]) == leaf, "an entry does not match its leaf")
			bundle = bundle[end:]
		}
		insist(len(bundle) == 0, "a bundle is too long")
	}
}

func checkProof(text string, tree tlog.Tree, hashes tlog.HashReader) {
	own, signed, _ := strings.Cut(text, "\n\n")
	insist(open(signed) == tree, "a proof is of another tree")
	lines := strings.Split(own, "\n")
	entry := must(base64.StdEncoding.DecodeString(strings.TrimPrefix(lines[1], "extra ")))
	index := must(strconv.ParseInt(strings.TrimPrefix(lines[2], "index "), 10, 64))
	var proof tlog.RecordProof
	for _, line := range lines[3:] {
		proof = append(proof, must(tlog.ParseHash(line)))
	}
	check(tlog.CheckRecord(proof, tree.N, tree.Hash, index, tlog.RecordHash(entry)))
	insist(reflect.DeepEqual(proof, must(tlog.ProveRecord(tree.N, index, hashes))), "Go proves it otherwise")
}

func main() {
	earlier, tree := open(os.Args[2]), open(os.Args[3])
	// This reader holds every tile to the signed root.
	hashes := tlog.TileHashReader(tree, tiles{})
	for _, proof := range os.Args[4:] {
		checkProof(proof, tree, hashes)
	}
	check(tlog.CheckTree(must(tlog.ProveTree(tree.N, earlier.N, hashes)), tree.N, tree.Hash, earlier.N, earlier.Hash))
	checkEntries(tree, hashes)
	fmt.Println("checked", tree.N, "entries and", len(os.Args[4:]), "proofs")
}
