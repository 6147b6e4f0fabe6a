// The editor's page: docs/editor.md describes it.

import { showData } from "./data.js";
import { offerDownload } from "./download.js";
import { showFiles } from "./files.js";
import { showLibrary } from "./library.js";
import { arrangePanels, narrowApi } from "./panels.js";
import { Problems } from "./problems.js";
import { offerRuns } from "./runs.js";
import { showSaving } from "./saving.js";
import { acceptFiles } from "./sending.js";
import { offerSubmit } from "./submit.js";
import { showVersions } from "./versions.js";
import { Workspace } from "./workspace.js";

const workspace = new Workspace();
const problems = new Problems(workspace.code);

arrangePanels();
narrowApi(workspace.draft.language);
workspace.addEventListener("language", () => narrowApi(workspace.draft.language));
showFiles(workspace);
showData(workspace);
acceptFiles(workspace);
offerDownload(workspace);
showSaving(workspace);
offerSubmit(workspace, problems, showVersions(workspace));
offerRuns(workspace, problems, showLibrary(workspace));
workspace.code.focus();
