// A file that the visitor has chosen.
const MIB = 2 ** 20;
const LARGEST = 2 * MIB;

/** Reads it now, so that what is stored is what was previewed, and the same file can be chosen again. */
export async function takeFile(chooser) {
  const [chosen] = chooser.files;
  if (!chosen) return null;
  const bytes = chosen.size <= LARGEST && (await chosen.arrayBuffer().catch(() => null));
  chooser.value = "";
  const fault = chosen.size > LARGEST ? `is larger than the limit of ${LARGEST / MIB} MiB` : "could not be opened";
  return bytes ? { name: chosen.name, bytes: new Blob([bytes]) } : { fault: `${chosen.name} ${fault}.` };
}
