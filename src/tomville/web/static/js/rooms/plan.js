// Whether all rooms fit side by side, and how.

// In CSS pixels.
const [NARROWEST, LOWEST] = [330, 300];
const [AREA_FOR_A_ROOM, AREA_FOR_AN_AGENT] = [80_000, 3500];
const BEST_PROPORTION = 1.2;

/**
 * @param {{width: number, height: number}} floor
 * @param {number} rooms
 * @param {number} agents In the largest team.
 * @returns {number} How many stand abreast; 0 unless each fits well.
 */
export function roomsAbreast({ width, height }, rooms, agents) {
  const grids = Array.from({ length: rooms > 1 ? rooms : 0 }, (_, at) => {
    const [across, down] = [width / (at + 1), height / Math.ceil(rooms / (at + 1))];
    const isRoomy = across * down >= AREA_FOR_A_ROOM + AREA_FOR_AN_AGENT * agents;
    const fits = across >= NARROWEST && down >= LOWEST && isRoomy;
    const oddness = Math.abs(Math.log(across / down / BEST_PROPORTION));
    return { abreast: at + 1, fits, worth: Math.log(across * down) - oddness / 2 };
  });
  return grids.filter(({ fits }) => fits).sort((one, other) => other.worth - one.worth)[0]?.abreast ?? 0;
}
