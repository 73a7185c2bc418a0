/** Where a key leads among the buttons of a board. Left and right go through them all, so none is out of reach. */
export function nearest(buttons: HTMLElement[], from: HTMLElement, key: string): HTMLElement | undefined {
  const centre = (element: HTMLElement): [number, number] => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return [x + width / 2, y + height / 2];
  };
  const vertically = (way: number): HTMLElement => {
    const [x, y] = centre(from);
    const ahead = buttons
      .map((element) => ({ element, at: centre(element) }))
      .filter(({ at }) => way * (at[1] - y) > 12);
    const cost = ({ at }: (typeof ahead)[number]): number => Math.abs(at[0] - x) + 4 * Math.abs(at[1] - y);
    return ahead.toSorted((a, b) => cost(a) - cost(b))[0]?.element ?? from;
  };
  switch (key) {
    case "ArrowLeft":
      return buttons[buttons.indexOf(from) - 1] ?? from;
    case "ArrowRight":
      return buttons[buttons.indexOf(from) + 1] ?? from;
    case "ArrowUp":
      return vertically(-1);
    case "ArrowDown":
      return vertically(1);
    case "Home":
      return buttons[0];
    case "End":
      return buttons.at(-1);
  }
}
