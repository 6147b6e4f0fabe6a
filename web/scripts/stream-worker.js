import { serve } from "./stream.js";

addEventListener("connect", (event) => serve(/** @type {MessageEvent} */ (event).ports[0]));
