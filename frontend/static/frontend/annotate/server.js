/** The screen's requests. Each fails with a Refusal, which is final, or with a Trouble, which passes. */

import { csrfHeader } from "../shell.js";

/** @import { Letter } from "./outbox.js" */
/** @import { Card } from "./sheet.js" */

/**
 * @typedef {object} Hand
 * @property {Card[]} posts
 * @property {"ready" | "held" | "done" | "empty"} state
 * @property {Record<string, number>} progress
 */

const HELD = 3; // the post on the screen, and two that are ready behind it
const PATIENCE = 20_000;

export class Refusal extends Error {}

/** Its message is "offline", "full", "signed-out" or "forbidden". */
export class Trouble extends Error {}

export class Server {
  #api;
  #store;

  /** @param {string} api The project's address. @param {string} store Names the person, too. */
  constructor(api, store) {
    this.#api = api;
    this.#store = store;
  }

  /** @returns {Promise<Hand>} */
  take() {
    return this.#call("POST", "next/", { count: HELD });
  }

  release() {
    return this.#call("DELETE", "next/");
  }

  /** @param {Letter} letter @returns {Promise<Hand | undefined>} */
  async deliver({ kind, key, sheet, fields }) {
    const post = sheet.card.id;
    if (kind === "withdraw") await this.#call("DELETE", `annotations/${encodeURIComponent(post)}/`);
    else if (kind === "flag") await this.#call("POST", "flags/", { post, ...fields });
    else return (await this.#call("POST", "annotations/", { post, key, next: HELD, ...fields })).next;
    return undefined;
  }

  /** This page as it would load now. */
  async page() {
    const { status, text } = await request(location.pathname, { redirect: "manual" });
    if (status >= 400) throw new Trouble("forbidden");
    const page = new DOMParser().parseFromString(text, "text/html");
    // A sign-in, in any tab, changes the token. One person's answers never go out as another's.
    if (page.getElementById("screen")?.dataset.store !== this.#store) throw new Trouble("signed-out");
    document.body.dataset.csrf = page.body.dataset.csrf;
    return page;
  }

  /** @param {string} method @param {string} path @param {object} [fields] */
  async #call(method, path, fields) {
    const headers = { "Content-Type": "application/json", ...csrfHeader() };
    const options = { method, headers, body: JSON.stringify(fields), keepalive: true };
    const { status, text } = await request(this.#api + path, options);
    if (status === 401 || status === 403) throw new Trouble("signed-out");
    let body;
    try {
      body = status === 204 ? {} : JSON.parse(text);
    } catch {
      throw new Trouble("offline"); // a proxy or a hotspot's sign-in page answered
    }
    if (status >= 400) throw new Refusal(body.detail);
    return body;
  }
}

/** @param {string} url @param {RequestInit} options */
async function request(url, options) {
  let response;
  try {
    response = await fetch(url, { ...options, signal: AbortSignal.timeout(PATIENCE) });
    if (response.status < 500) return { status: response.status, text: await response.text() };
  } catch {
    // No answer, or half of one.
  }
  throw new Trouble(response?.status === 507 ? "full" : "offline");
}
