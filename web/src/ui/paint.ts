/** Resolves once the next frame is on screen, so that what follows does not hold it up. */
export const nextPaint = () =>
  new Promise<void>((painted) => requestAnimationFrame(() => setTimeout(painted)));
