/** Draws the screen. */

import { hints, priorities } from "./choices.js";
import { answerOf, draftOf, sameClasses, touched } from "./sheet.js";

/** @import { Marking } from "../marking.js" */
/** @import { Classes } from "./classes.js" */
/** @import { Desk } from "./desk.js" */
/** @import { Answer, Sheet } from "./sheet.js" */

const RECENT = 20;

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} selector @returns {HTMLElement[]} */
const all = (selector) => [...document.querySelectorAll(selector)].map((each) => /** @type {HTMLElement} */ (each));

/** A screen reader repeats a live region whenever it is written to. @param {HTMLElement} target @param {string} text */
function write(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** A time as the server's pages write it, which no locale does. @param {string} moment */
function when(moment) {
  const timeZone = element("screen").dataset.zone;
  const format = new Intl.DateTimeFormat("en-US", { timeZone, dateStyle: "medium", timeStyle: "short", hourCycle: "h23" });
  const parts = Object.fromEntries(format.formatToParts(new Date(moment)).map(({ type, value }) => [type, value]));
  return `${parts.day} ${parts.month} ${parts.year}, ${parts.hour}:${parts.minute}`;
}

/** Show a post that was not on the screen. @param {Sheet} sheet @param {Marking} marking */
export function showPost(sheet, marking) {
  const { pieces, language, author, created_at } = sheet.card;
  write(element("origin"), [author, created_at && when(created_at)].filter(Boolean).join(" · "));
  element("post").lang = language;
  marking.show(pieces, draftOf(sheet).spans);
  element("post").scrollIntoView({ block: "nearest" });
}

/** @param {Sheet} sheet @param {Desk} desk @param {Classes} classes @param {Marking} marking @param {string} urging */
export function drawSheet(sheet, { revisit, behind }, classes, marking, urging) {
  const answer = answerOf(sheet, classes);
  const draft = draftOf(sheet);
  const { suggestion, reason } = sheet.card;
  classes.draw(answer.classes, draft.classes === null);
  priorities.draw(answer.priority, draft.priority === null && answer.priority === suggestion?.priority);
  hints.draw(draft.hint);
  marking.suggest(answer.suggestedSpans);

  const earlier = revisit && `${sheet.skipped ? "Skipped" : "Saved"} earlier, ${behind.length - revisit.index} back`;
  write(element("earlier"), earlier ?? "");
  element("earlier").hidden = !earlier;
  write(element("reason"), reason);
  write(element("ask"), urging || request(answer, draft.spans.length > 0, classes.multiLabel));
  element("ask").className = urging ? "urged" : answer.asked && !answer.spans ? "wanted" : "";

  const titles = answer.suggestedClasses.map(({ button }) => button.lastElementChild?.textContent);
  const sure = suggestion?.confidence ? `, ${Math.min(Math.round(suggestion.confidence * 100), 99)}% sure` : "";
  write(element("suggested-classes"), titles.join(", "));
  write(element("suggested-by"), titles.length ? `suggested by ${suggestion?.by}${sure}` : "");
  write(element("save-name"), titles.length && !draft.classes && !draft.spans.length && draft.priority === null ? "Accept" : "Save");
  button("adopt").hidden = !answer.suggestedSpans.length || draft.spans.length > 0;
  button("clear").hidden = !answer.spans;
}

/** @param {Answer} answer @param {boolean} marked @param {boolean} multiLabel */
function request({ classes, spans, suggestedSpans, priority, asked }, marked, multiLabel) {
  if (classes.length && !priority && priorities.asked() && (spans || !asked)) return "Choose a priority.";
  const choose = multiLabel ? "Choose every class that fits" : "Choose a class";
  if (marked) return classes.length ? "The words you marked are saved with the class." : `${choose}.`;
  if (spans) return "Accept the dashed words, or mark your own.";
  if (asked) return classes.length ? "Mark the words that show the class." : `${choose}, and mark the words that show it.`;
  if (suggestedSpans.length) return "The class is enough here. The dashed words show why it is suggested.";
  return classes.length ? "The class is enough here: no words to mark." : `${choose}. No words to mark here.`;
}

/** @param {string} action */
const button = (action) => all(`[data-action="${action}"]`)[0];

/** @param {Desk} desk @param {string} end What to say if there is no post. */
export function drawDesk({ sheet, revisit, behind }, end) {
  element("sheet").hidden = element("why").hidden = !sheet;
  element("end").hidden = Boolean(sheet);
  for (const each of all("[data-end]")) each.hidden = each.dataset.end !== end;
  const possible = {
    back: (revisit?.index ?? behind.length) > 0,
    undo: behind.length > 0 || Boolean(sheet && touched(sheet)),
  };
  for (const [action, can] of Object.entries(possible)) {
    for (const each of all(`[data-action="${action}"]`)) each.toggleAttribute("disabled", !can);
  }
  button("forward").hidden = !revisit;
}

/** @param {number} unsaved @param {string} trouble @param {string} note @param {boolean} bad */
export function drawNotices(unsaved, trouble, note, bad) {
  const badge = element("outbox");
  const stuck = unsaved > 0 && (trouble !== "" || bad || unsaved > 1);
  badge.hidden = false;
  badge.className = `badge ${stuck ? "warning" : unsaved ? "" : "good"}`;
  write(badge, stuck ? `${unsaved} not saved yet` : unsaved ? "Saving…" : "All saved");
  for (const each of all("[id^=trouble-]")) each.hidden = each.id !== `trouble-${trouble}`;
  element("note").hidden = !note;
  element("note").className = bad ? "notice bad" : "notice";
  write(element("note"), note);
}

/** @param {Record<string, number>} progress */
export function drawProgress(progress) {
  for (const each of all("[data-count]")) write(each, progress[each.dataset.count ?? ""].toLocaleString("en"));
}

/** @param {Sheet[]} answered @param {Classes} classes */
export function drawAgreement(answered, classes) {
  const answers = answered.filter(({ skipped }) => !skipped).map((sheet) => answerOf(sheet, classes));
  const recent = answers.filter(({ suggestedClasses }) => suggestedClasses.length).slice(-RECENT);
  const agreed = recent.filter((each) => sameClasses(each.classes, each.suggestedClasses));
  element("agreed").hidden = recent.length < 5;
  write(element("agreed"), `You agreed with ${agreed.length} of its last ${recent.length} suggestions.`);
}
