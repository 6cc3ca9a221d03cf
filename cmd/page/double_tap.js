/* The second half of a double tap must not press whatever the first has put in its place. */

const DOUBLE_TAP_MILLISECONDS = 400;
const DOUBLE_TAP_PIXELS = 16;

export function ignoreStrayTaps() {
  /** @type {{time: number, x: number, y: number, button: Element | null} | undefined} */
  let last;
  /** @param {MouseEvent} event */
  const check = (event) => {
    const isByKey = event.detail === 0;
    if (isByKey || !(event.target instanceof Element)) return;
    const { timeStamp: time, clientX: x, clientY: y } = event;
    const button = event.target.closest("button");
    const isSoon = last && time - last.time < DOUBLE_TAP_MILLISECONDS;
    const isNear = last && Math.hypot(x - last.x, y - last.y) < DOUBLE_TAP_PIXELS;
    if (isSoon && isNear && button !== last?.button) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = { time, x, y, button };
    }
  };
  document.addEventListener("click", check, { capture: true });
}
