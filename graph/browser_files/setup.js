// Runs before Neo4j Browser does. On a first visit it stores the style sheet, and makes the tour the page shown at login.
// Later changes with `:style` and `:config` are kept.
(() => {
  const stored = (key) => JSON.parse(localStorage.getItem(`neo4j.${key}`));
  const store = (key, value) => localStorage.setItem(`neo4j.${key}`, JSON.stringify(value));
  const tour = `:play ${new URL("tour.html", document.currentScript.src)}`;
  if (localStorage.getItem("apiloom.tour") === tour && stored("settings")) return;
  store("grass", STYLE);
  store("settings", { ...stored("settings"), initCmd: tour, allowCrashReports: false, allowUserStats: false });
  localStorage.setItem("apiloom.tour", tour);
})();
