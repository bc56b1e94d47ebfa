import { installKeys } from "./keys.js";
import { installLiveRegion } from "./live.js";
import { installWriting } from "./writing.js";

installLiveRegion();
installKeys();
installWriting();
