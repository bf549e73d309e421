/** What the person's actions and the server's replies do to the desk. */

import { Marking } from "../marking.js";
import { hints, priorities } from "./choices.js";
import { Classes } from "./classes.js";
import { Courier } from "./courier.js";
import { Desk } from "./desk.js";
import { refresh } from "./live.js";
import { Outbox } from "./outbox.js";
import { Server } from "./server.js";
import { amend, answerOf, draftOf, touched } from "./sheet.js";
import * as view from "./view.js";

/** @import { PostClass } from "./classes.js" */
/** @import { Letter } from "./outbox.js" */
/** @import { Hand } from "./server.js" */
/** @import { Answer, Draft, Sheet } from "./sheet.js" */

const GLANCE = 400; // milliseconds: a second press sooner than this is a bounce, not a decision
const LONGEST = 300; // seconds: a post that was open longer was not being read

const { api = "", store = "" } = view.element("screen").dataset;
const server = new Server(api, store);
const outbox = new Outbox(store);
const desk = new Desk(store);
const courier = new Courier(outbox, server, { hand: receive, page: update, refused, changed: draw });
export const classes = new Classes(view.element("classes"), choose);
export const marking = new Marking(view.element("post"), () =>
  change({ spans: marking.spans, ...(marking.spans.length ? {} : { declined: true }) }),
);

/** @type {Sheet | undefined} */
let shown;
let shownAt = 0;
let pressedAt = -Infinity;
let end = "loading";
/** What must happen before this post can be saved, or "". */
let urging = "";
let note = "";

export function start() {
  recallRefused();
  draw();
  courier.send();
}

export const text = () => desk.sheet?.card.text;

export function save() {
  const sheet = desk.sheet;
  if (!sheet || bounced()) return;
  amend(sheet, { spans: marking.spans }); // the mouse button may still be down
  const answer = answerOf(sheet, classes);
  const reminder = reminderFor(answer);
  if (!answer.classes.length) urging = "Choose a class first, or skip the post.";
  else if (reminder && urging !== reminder) {
    urging = reminder;
    pressedAt = -Infinity; // the second press may follow at once, as it is for the same post
  } else {
    // From here on it is the person's answer, whatever becomes of the suggestion.
    amend(sheet, { classes: answer.classes.map(({ id }) => id), spans: answer.spans ?? [], priority: answer.priority });
    finish(sheet, false);
  }
  draw();
}

/** Choosing the same one again takes it away. @param {{field: "priority" | "hint", value: string}} choice */
export function pick({ field, value }) {
  if (desk.sheet) change({ [field]: draftOf(desk.sheet)[field] === value ? "" : value });
}

export function skip() {
  if (desk.revisit && !desk.revisit.sheet.skipped) urging = "You have answered this one. Skipping would drop that answer.";
  else if (desk.sheet && !bounced()) finish(desk.sheet, true);
  draw();
}

/** @param {string} comment @param {boolean} andSkip */
export function flag(comment, andSkip) {
  if (!desk.sheet) return;
  post("flag", desk.sheet, { comment });
  if (andSkip) finish(desk.sheet, true);
  note = "Flagged for a reviewer.";
  pressedAt = performance.now();
  draw();
}

export function adopt() {
  const { suggestion } = desk.sheet?.card ?? {};
  if (!desk.sheet || !suggestion) return;
  const { classes: chosen, suggestedClasses } = answerOf(desk.sheet, classes);
  const ids = (chosen.length ? chosen : suggestedClasses).map(({ id }) => id);
  change({ classes: ids, spans: suggestion.rationales ?? marking.spans });
}

export const clear = () => change({ spans: [], declined: true });

export function undo() {
  if (desk.sheet && touched(desk.sheet)) {
    desk.sheet.drafts.pop();
    marking.spans = draftOf(desk.sheet).spans;
  } else {
    desk.revisit = null;
    const last = desk.takeBack();
    if (last?.before) send(last.before);
    else if (last) post("withdraw", last);
    if (last) note = last.before ? "Your edit was undone." : "Your answer was taken back. Here is the post again.";
  }
  draw();
}

/** @param {number} step */
export function browse(step) {
  if (desk.revisit && touched(desk.revisit.sheet)) urging = "Save this change first, or undo it.";
  else desk.browse(step);
  note = "";
  draw();
}

/** Someone who leaves for another page lets others have their posts. */
export function leave() {
  if (!outbox.letters.length && !desk.ahead.some(touched)) server.release().catch(() => {});
}

/** All that is asked for and missing, so that one more press always saves. @param {Answer} answer */
function reminderFor({ asked, spans, priority }) {
  const missing = [
    asked && !spans && "mark the words that show the class",
    priorities.asked() && !priority && "choose a priority",
  ];
  const steps = missing.filter(Boolean).join(" and ");
  return steps && `${steps[0].toUpperCase()}${steps.slice(1)}, or save again to go on without.`;
}

/** @param {PostClass} chosen */
function choose(chosen) {
  if (!desk.sheet) return;
  const others = classes.multiLabel ? answerOf(desk.sheet, classes).classes : [];
  const next = others.includes(chosen) ? others.filter((each) => each !== chosen) : [...others, chosen];
  change({ classes: next.map(({ id }) => id) });
}

/** @param {Partial<Draft>} changes */
function change(changes) {
  if (!desk.sheet) return;
  amend(desk.sheet, changes);
  if (changes.spans && changes.spans !== marking.spans) marking.spans = changes.spans;
  urging = "";
  pressedAt = -Infinity; // whoever works on a post has seen it
  draw();
}

/** Each bounce starts the wait again, so that hammering a key saves nothing unseen. */
function bounced() {
  const since = performance.now() - pressedAt;
  pressedAt = performance.now();
  return since < GLANCE;
}

/** @param {Sheet} sheet @param {boolean} skipped */
function finish(sheet, skipped) {
  sheet.seconds = Math.min(sheet.seconds + (performance.now() - shownAt) / 1000, LONGEST);
  Object.assign(sheet, { skipped, refusal: undefined });
  send(sheet);
  desk.finish(sheet);
  note = "";
}

/** @param {Sheet} sheet */
function send(sheet) {
  const { classes: chosen, spans, priority } = answerOf(sheet, classes);
  const { seconds } = sheet;
  // Left out where none is asked for, so that an edit keeps the one that was given earlier.
  const urgency = priority || priorities.asked() ? { priority } : {};
  // Likewise a hint that is no longer on offer: the server knows what it has been renamed to.
  const { hint } = draftOf(sheet);
  const hinted = (hint ? hints.offers(hint) : hints.asked()) ? { hint } : {};
  if (sheet.skipped) post("skip", sheet, { labels: [], seconds });
  else post("save", sheet, { labels: chosen.map(({ name }) => name), rationales: spans, ...urgency, ...hinted, seconds });
}

/** @param {Letter["kind"]} kind @param {Sheet} sheet @param {object} [fields] */
function post(kind, sheet, fields) {
  outbox.add(kind, sheet, fields);
  courier.send();
}

/** @param {Hand} hand */
function receive({ posts, state, progress }) {
  const [first] = desk.ahead;
  const ours = (/** @type {string} */ id) => outbox.answers(id) || posts.some((card) => card.id === id);
  if (first && !ours(first.card.id) && !outbox.unsent.length && !desk.revisit) {
    note = "This post was answered in another tab, or is no longer held for you. Saving it still counts.";
  }
  desk.deal(posts.filter(({ id }) => !outbox.answers(id)));
  end = state === "ready" ? "loading" : state;
  view.drawProgress(progress);
}

/** @param {Document} page */
function update(page) {
  recallRefused(); // another tab may have been the one to hear of it
  if (!refresh(page).includes("classes")) return;
  classes.read();
  note = "The classes have changed. Check their keys.";
}

/** @param {Letter} letter @param {string} cause */
function refused(letter, cause) {
  if (letter.kind === "save") {
    outbox.refuse(letter, cause);
    recallRefused();
  } else {
    outbox.remove(letter);
    note = `Tocsin refused to ${letter.kind} a post: ${cause}`;
  }
}

function recallRefused() {
  for (const { sheet } of outbox.refused) desk.comeBack(sheet);
}

function draw() {
  const { sheet } = desk;
  view.drawDesk(desk, courier.trouble && end === "loading" ? "unreachable" : end);
  if (sheet !== shown) {
    [shown, shownAt, pressedAt, urging] = [sheet, performance.now(), performance.now(), ""];
    classes.reset();
    if (sheet) view.showPost(sheet, marking);
  }
  if (sheet) view.drawSheet(sheet, desk, classes, marking, urging);
  view.drawAgreement(desk.behind, classes);
  const waiting = desk.ahead.find(({ refusal }) => refusal);
  const refusal = sheet?.refusal
    ? `This post was not saved. ${sheet.refusal}`
    : waiting && `An earlier post was not saved, and comes back next. ${waiting.refusal}`;
  view.drawNotices(outbox.letters.length, courier.trouble, refusal || note, Boolean(refusal));
  desk.keep();
}
