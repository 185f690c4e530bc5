// Turns the picture's events into things that can be drawn.

/** @type {Record<string, (data: any) => unknown>} */
export const UNPACKERS = {
  room: async (room) => ({ ...room, backdrop: await bitmap(room.backdrop), props: await sheet(room.props) }),
  async cast(costumes) {
    const unpacked = Object.entries(costumes).map(async ([name, costume]) => [name, await sheet(costume)]);
    return Object.fromEntries(await Promise.all(unpacked));
  },
  fittings: (fittings) => fittings,
  scene: (scene) => scene,
};

/** @param {{png: string}} packed */
async function sheet({ png, ...rest }) {
  return { ...rest, image: await bitmap(png) };
}

/** @param {string} png In base64. */
function bitmap(png) {
  return createImageBitmap(new Blob([Uint8Array.from(atob(png), (byte) => byte.charCodeAt(0))]));
}
