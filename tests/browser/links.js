// The links that do not bring one target into sight, below the navigation.
async () => {
  const broken = [];
  const links = new Map([...document.querySelectorAll("a[href]")].map((link) => [link.getAttribute("href"), link]));
  for (const [address, link] of links) {
    const targets = document.querySelectorAll(`[id="${address.slice(1)}"]`);
    link.dispatchEvent(new MouseEvent("click"));
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const top = targets[0]?.getBoundingClientRect().top;
    const isInSight = top >= document.querySelector("nav").getBoundingClientRect().bottom && top < innerHeight;
    if (targets.length != 1 || location.hash != address || !isInSight) broken.push(`${address} at ${top}`);
  }
  return broken;
}
