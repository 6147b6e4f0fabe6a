// The end of dynamic registration: the platform closes this page when it is told to.

document.getElementById("close")?.addEventListener("click", () => {
  (window.opener ?? window.parent).postMessage({ subject: "org.imsglobal.lti.close" }, "*");
});
