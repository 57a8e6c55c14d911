// @ts-nocheck: like the tests that it serves, this has no types.
// Ways into Feltling for its tests and the frame benchmark.

/** Fetches threads and gives them to the seal, by keyboard. Space pats the seal while no thread is loose. */
export const giveThreads = (game, total) =>
  game.page.evaluate((wanted) => {
    const announced = () => document.querySelector("[aria-live]").textContent;
    for (let presses = 0; !announced().startsWith(`Threads: ${wanted}.`); presses++) {
      if (presses > 20 * wanted) throw new Error(`stuck at "${announced()}"`);
      for (const type of ["keydown", "keyup"]) dispatchEvent(new KeyboardEvent(type, { code: "Space" }));
      window.runFrames(30, 60, false, true);
    }
  }, total);

/** Plays to the ending, whose ten seconds of hearts are the most that is ever on screen, and sends the cat about. */
export async function busiestMeadow(game) {
  await giveThreads(game, 71);
  await game.page.evaluate(() => {
    const turns = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"].map((code) =>
      ["keydown", "keyup"].map((type) => new KeyboardEvent(type, { code })),
    );
    let turn = 0;
    setInterval(() => turns[turn++ % turns.length].forEach((event) => dispatchEvent(event)), 700);
  });
}
