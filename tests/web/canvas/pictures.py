"""What is on the office's canvas, and how often it is drawn."""

from tests.support.waiting import wait_for

_PLACE_OF = """(canvas, colour) => {
  const { width, height } = canvas;
  if (!width) return null;
  const pixels = new DataView(canvas.getContext("2d").getImageData(0, 0, width, height).data.buffer);
  const wanted = parseInt(`${colour.slice(1)}ff`, 16);
  let [x, y, count] = [0, 0, 0];
  for (let at = 0; at < width * height; at++) {
    if (pixels.getUint32(4 * at) === wanted) [x, y, count] = [x + (at % width), y + at / width, count + 1];
  }
  const box = canvas.getBoundingClientRect();
  return count ? [box.x + x / count / devicePixelRatio, box.y + y / count / devicePixelRatio] : null;
}"""

_FRAMES_IN = """async (seconds) => {
  const request = requestAnimationFrame;
  let count = 0;
  window.requestAnimationFrame = (draw) => (count++, request(draw));
  await new Promise((done) => setTimeout(done, seconds * 1000));
  window.requestAnimationFrame = request;
  return count;
}"""


def place_of(page, colour):
    """The middle of all that has this colour, on the page."""
    canvas = page.locator(".office-picture")
    return wait_for(lambda: canvas.evaluate(_PLACE_OF, colour), what=f"{colour} in the office")


def frames_in(page, seconds):
    return page.evaluate(_FRAMES_IN, seconds)
