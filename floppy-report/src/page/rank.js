// Ranks notes by how well they match the filter's words.

/** @typedef {{name: string, summary: string, body: string}} Searchable */

/** A word counts most in a note's name, and a match inside a longer word counts for little. */
const NAME_WEIGHT = 4;
const SUMMARY_WEIGHT = 2;
const PART_OF_WORD = 0.3;

/**
 * Made when the first word is typed.
 * @type {?Searchable[]}
 */
let searchables = null;

/**
 * Letter case does not matter, and `staging-port` is the same as `staging port`.
 * @type {(text: string) => string}
 */
const folded = (text) => text.toLowerCase().replace(/[\s_-]+/g, " ");

/** @type {(query: string) => string[]} */
const wordsOf = (query) => folded(query).split(" ").filter(Boolean);

/** @type {(text: string, word: string) => number} */
function occurrences(text, word) {
  const WORD_CHARACTER = /[\p{L}\p{N}]/u;
  let count = 0;
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    const startsInside = WORD_CHARACTER.test(text[at - 1] ?? "");
    const endsInside = WORD_CHARACTER.test(text[at + word.length] ?? "");
    // The start of a word may be what is being typed, or its stem.
    if (startsInside) count += PART_OF_WORD ** 2;
    else count += endsInside ? PART_OF_WORD : 1;
  }
  return count;
}

/**
 * The `candidates` that have all the words of `query`, best first, by BM25 over weighted fields.
 * If none has them all, those that have some.
 * @type {(candidates: number[], query: string) => {notes: number[], hasAll: boolean}}
 */
function ranked(candidates, query) {
  const texts = (searchables ??= memory.notes.map((note) => ({
    name: folded(note.path.replace(/\.md$/, "")),
    summary: folded(note.summary),
    body: folded(plainText(note.body)),
  })));
  const usualLength = 1 + texts.reduce((sum, text) => sum + text.body.length, 0) / texts.length;
  const words = wordsOf(query);
  const hits = candidates.map((at) => ({ at, score: 0, words: 0 }));

  for (const word of words) {
    const weights = hits.map(({ at }) => {
      const { name, summary, body } = texts[at];
      const inBody = occurrences(body, word) / (0.25 + (0.75 * body.length) / usualLength);
      // However often a body repeats a word, that counts for less than the word in the description.
      return NAME_WEIGHT * occurrences(name, word) + SUMMARY_WEIGHT * occurrences(summary, word) + (SUMMARY_WEIGHT * inBody) / (inBody + 1);
    });
    const rarity = Math.log(1 + hits.length / (1 + weights.filter(Boolean).length));
    weights.forEach((weight, position) => {
      hits[position].score += (rarity * weight) / (weight + 1.5);
      if (weight) hits[position].words += 1;
    });
  }

  const phrase = words.join(" ");
  const complete = hits.filter((hit) => hit.words === words.length);
  for (const hit of complete) {
    const { name, summary, body } = texts[hit.at];
    if (folded(memory.notes[hit.at].slug) === phrase) hit.score *= 4;
    else if (name.includes(phrase) || summary.includes(phrase)) hit.score *= 1.4;
    else if (body.includes(phrase)) hit.score *= 1.2;
  }
  const found = complete.length ? complete : hits.filter((hit) => hit.words);
  found.sort((a, b) => b.score - a.score);
  return { notes: found.map((hit) => hit.at), hasAll: complete.length > 0 };
}

/**
 * Finds any of the words of `query`, as its one group.
 * @type {(query: string) => RegExp}
 */
function patternOf(query) {
  const escaped = wordsOf(query).map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`(${escaped.join("|")})`, "i");
}

/** @type {(text: string, pattern: ?RegExp) => Child[]} */
function highlighted(text, pattern) {
  if (!pattern) return [text];
  return text.split(pattern).map((part, at) => (at % 2 ? element("mark", "", part) : part));
}

/**
 * What a row says of a note: its description, or the place in its body if the match is only there.
 * @type {(note: Note, pattern: ?RegExp) => string}
 */
function gistOf(note, pattern) {
  if (!pattern || pattern.test(note.slug) || pattern.test(note.summary)) return note.summary;
  const body = plainText(note.body);
  const at = body.search(pattern);
  if (at < 0) return note.summary;
  const [start, end] = [Math.max(0, at - 30), at + 200];
  return `${start > 0 ? "…" : ""}${body.slice(start, end)}${end < body.length ? "…" : ""}`;
}
