// Chances in words, and the order of a review's moments. No DOM.
/** Whole percentages that add up to 100, from Black's chance. */
export function percentages(chance) {
  const black = Math.round(100 * chance);
  return { black, white: 100 - black };
}

export function chancesIn(chance) {
  const { black, white } = percentages(chance);
  return `Black ${black}%, White ${white}%`;
}

export const costOf = ({ lost }) => Math.round(100 * lost);

/** The costliest first. A win that was missed at no cost was only put off. */
export function ranked(moments) {
  const mistakes = moments.filter(costOf).sort((a, b) => b.lost - a.lost || b.ply - a.ply);
  return { mistakes, delays: moments.filter((moment) => !costOf(moment)) };
}
