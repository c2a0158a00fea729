// What is wrong with the layout of the page, as a list of sentences.
() => {
  const SLACK = 2; // pixels
  const faults = [];
  const say = (fault, element) => faults.push(`${fault}: ${element.textContent.trim().slice(0, 60)}`);
  const all = (selector) => [...document.querySelectorAll(selector)].filter((x) => x.checkVisibility({ visibilityProperty: true }));
  const clipperOf = (x) => x && (getComputedStyle(x).overflowX === "visible" ? clipperOf(x.parentElement) : x);
  const root = document.documentElement;

  const deferred = all("article, .paper > *");
  for (const element of deferred) element.style.contentVisibility = "visible";
  if (root.scrollWidth > root.clientWidth) faults.push("the page scrolls sideways");
  for (const element of all("body *:not(math *, svg *, nav)")) {
    const style = getComputedStyle(element);
    if (style.overflowX === "visible" || element.scrollWidth <= element.clientWidth + SLACK) continue;
    if (style.overflowX !== "auto" || !style.backgroundImage.includes("gradient")) say("cut off with no sign", element);
  }
  for (const leaf of all("mi, mn, mo, mtext")) {
    const box = leaf.getBoundingClientRect();
    for (const holder of [leaf.closest("mtd"), clipperOf(leaf.closest("math").parentElement)].filter(Boolean)) {
      const around = holder.getBoundingClientRect();
      if (box.height && (box.top < around.top - 2 * SLACK || box.bottom > around.bottom + 2 * SLACK)) say("sticks out", holder);
    }
  }

  const boxes = all("math, .verdict, .margin .quiet, dt, code, img").flatMap((element) => {
    const limits = (clipperOf(element.parentElement) ?? root).getBoundingClientRect();
    return [...element.getClientRects()].map(({ top, bottom, left, right }) =>
      ({ element, top, bottom, left: Math.max(left, limits.left), right: Math.min(right, limits.right) }));
  }).sort((a, b) => a.top - b.top);
  boxes.forEach((a, index) => {
    for (let next = index + 1; next < boxes.length && boxes[next].top < a.bottom - SLACK; next++) {
      const b = boxes[next];
      const isNested = a.element.contains(b.element) || b.element.contains(a.element);
      if (!isNested && Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK) say("overlaps", b.element);
    }
  });
  for (const element of deferred) element.style.contentVisibility = "";
  return faults;
}
