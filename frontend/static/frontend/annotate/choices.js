/** The rows of buttons of which one may be chosen. The server draws them, and none where the project doesn't ask. */

class Choices {
  /** @param {"priority" | "hint"} field Of a draft. @param {string} id The row's. */
  constructor(field, id) {
    this.field = field;
    this.id = id;
  }

  get buttons() {
    return [...(document.getElementById(this.id)?.querySelectorAll("button") ?? [])];
  }

  asked() {
    return this.buttons.length > 0;
  }

  /** @param {string} value */
  offers(value) {
    return this.buttons.some((button) => button.value === value);
  }

  /** @param {string} chosen @param {boolean} suggested Whether by the model alone. */
  draw(chosen, suggested = false) {
    for (const button of this.buttons) {
      button.ariaPressed = String(button.value === chosen);
      button.classList.toggle("suggested", suggested && button.value === chosen);
    }
  }
}

export const priorities = new Choices("priority", "priorities");
export const hints = new Choices("hint", "hints");

/** The choice that such a button stands for, in any row. @param {(button: HTMLButtonElement) => boolean} fits */
export function choiceOf(fits) {
  for (const { field, buttons } of [priorities, hints]) {
    const button = buttons.find(fits);
    if (button) return { field, value: button.value };
  }
  return undefined;
}
