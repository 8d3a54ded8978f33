import start from "./page.js";

start().catch((error) => {
  document.body.textContent = `Grantmap could not start in this browser: ${error}`;
});
