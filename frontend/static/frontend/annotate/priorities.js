/** The priority buttons. The server draws them, and none in a project without priorities. */

const buttons = () => [...(document.getElementById("priorities")?.querySelectorAll("button") ?? [])];

export const asked = () => buttons().length > 0;

/** The priority that starts with this letter. @param {string} key */
export const withKey = (key) => buttons().find(({ dataset }) => dataset.priority?.[0] === key)?.dataset.priority;

/** @param {string} chosen @param {boolean} suggested Whether by the model alone. */
export function draw(chosen, suggested) {
  for (const button of buttons()) {
    button.ariaPressed = String(button.dataset.priority === chosen);
    button.classList.toggle("suggested", suggested && button.dataset.priority === chosen);
  }
}
