// Runs before the first paint, so that a dark page never flashes light.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const usual = () => (system.matches ? "dark" : "light");
  const apply = () => {
    root.dataset.theme = localStorage.getItem("theme") ?? usual();
    dispatchEvent(new Event("themechange"));
  };
  apply();
  system.addEventListener("change", apply);
  addEventListener("click", ({ target }) => {
    if (!target.closest("#theme")) return;
    const other = root.dataset.theme === "dark" ? "light" : "dark";
    if (other === usual()) localStorage.removeItem("theme");
    else localStorage.setItem("theme", other);
    apply();
  });
}
