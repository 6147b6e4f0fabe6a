// Tells the visitor when one of the page's scripts fails. It imports nothing, so that it runs whichever of them does.

function tell() {
  document.getElementById("mishap")?.removeAttribute("hidden");
}

// A script that could not be fetched tells only its own element. An event with no error is the browser's own notice.
addEventListener("error", ({ error, target }) => (error || target instanceof HTMLScriptElement) && tell(), true);
addEventListener("unhandledrejection", tell);
document.getElementById("mishap-reload")?.addEventListener("click", () => location.reload());
document.getElementById("mishap-close")?.addEventListener("click", () => {
  document.getElementById("mishap")?.setAttribute("hidden", "");
});
