/** A post with what the person has done to it so far, and the answer that this comes to. */

import { priorities } from "./choices.js";

/** @import { Piece, Span } from "../marking.js" */
/** @import { Classes, PostClass } from "./classes.js" */

/**
 * @typedef {object} Card A post as the API hands it out.
 * @property {string} id
 * @property {string} text
 * @property {string | null} created_at
 * @property {string} author
 * @property {string} language
 * @property {Piece[]} pieces
 * @property {string} reason
 * @property {boolean} wants_rationale
 * @property {{labels: string[], rationales: Span[] | null, priority: string, confidence: number | null, by: string} | null} suggestion
 *
 * @typedef {object} Draft
 * @property {number[] | null} classes Ids, which outlast a renaming. Null until one is chosen.
 * @property {Span[]} spans The person's own marks.
 * @property {string | null} priority Null until one is chosen, and "" for none.
 * @property {string} hint The answer to the extra question, or "".
 * @property {boolean} declined Whether they have put the suggested words aside.
 *
 * @typedef {object} Sheet
 * @property {Card} card
 * @property {Draft[]} drafts Every state it has been in, for undo. The last one counts.
 * @property {number} seconds How long it has been on the screen.
 * @property {string} [refusal] Why the server would not save it.
 * @property {boolean} [skipped]
 * @property {Sheet} [before] What had been saved until this edit.
 *
 * @typedef {object} Answer
 * @property {PostClass[]} classes
 * @property {PostClass[]} suggestedClasses
 * @property {Span[]} suggestedSpans
 * @property {Span[] | null} spans Null is "unknown". An empty list would say that no word matters.
 * @property {string} priority
 * @property {boolean} asked Whether a rationale is wanted.
 */

/** @param {Card} card @returns {Sheet} */
export const blank = (card) => ({
  card,
  drafts: [{ classes: null, spans: [], priority: null, hint: "", declined: false }],
  seconds: 0,
});

/** @param {Sheet} sheet */
export const draftOf = ({ drafts }) => drafts[drafts.length - 1];

/** @param {Sheet} sheet */
export const touched = ({ drafts }) => drafts.length > 1;

/** @param {Sheet} sheet @param {Partial<Draft>} changes */
export function amend(sheet, changes) {
  const amended = { ...draftOf(sheet), ...changes };
  if (JSON.stringify(amended) !== JSON.stringify(draftOf(sheet))) sheet.drafts.push(amended);
}

/** @param {PostClass[]} some @param {PostClass[]} others */
export const sameClasses = (some, others) =>
  some.length === others.length && some.every((each) => others.includes(each));

/**
 * What saving would send: the person's choices, and the suggestion where they made none.
 * @param {Sheet} sheet @param {Classes} known @returns {Answer}
 */
export function answerOf(sheet, { all }) {
  const { suggestion, wants_rationale } = sheet.card;
  const { classes: ids, spans, priority: chosen, declined } = draftOf(sheet);
  const suggestedClasses = all.filter(({ name }) => suggestion?.labels.includes(name));
  const classes = ids ? all.filter(({ id }) => ids.includes(id)) : suggestedClasses;
  const needy = classes.filter(({ needsRationale }) => needsRationale);
  const asked = wants_rationale && (!classes.length || needy.length > 0);
  // The suggested words are evidence for the suggested class, and for no other.
  const standing = !declined && needy.some((each) => suggestedClasses.includes(each));
  const suggestedSpans = (standing && suggestion?.rationales) || [];
  // Where no rationale is asked for, nobody has checked the model's, so it is only shown.
  const given = spans.length || !asked ? spans : suggestedSpans;
  // Whoever overrules the model with "irrelevant" does not mean the priority that it suggested.
  const overruled = classes.length === 1 && classes[0].irrelevant && !sameClasses(classes, suggestedClasses);
  const implied = overruled ? "irrelevant" : suggestion?.priority;
  const priority = chosen ?? (priorities.asked() ? (implied ?? "") : "");
  return { classes, suggestedClasses, suggestedSpans, spans: given.length ? given : null, priority, asked };
}
