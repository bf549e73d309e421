/** Sends the words marked in parts/answer.html with its form. */

import { Marking } from "./marking.js";

const form = document.getElementById("answer");
const words = document.getElementById("answer-words");

if (form && words) {
  const { pieces, spans } = JSON.parse(document.getElementById("answer-marking")?.textContent ?? "");
  const marking = new Marking(words, () => {});
  marking.show(pieces, spans);
  form.addEventListener("formdata", ({ formData }) => {
    for (const [start, end] of marking.spans) {
      formData.append("starts", String(start));
      formData.append("ends", String(end));
    }
  });
}
