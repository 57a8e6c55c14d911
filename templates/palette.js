// Gives each colour of the palette block to CSS, as the custom property of the same name.
{
  /** @type {{ colors: Record<string, string> }} */
  const palette = JSON.parse(document.getElementById("palette")?.textContent ?? "");
  for (const role in palette.colors) {
    document.documentElement.style.setProperty(`--${role}`, palette.colors[role]);
  }
}
