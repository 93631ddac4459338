/** The topics that load pages of their own. Those that leave a shared page open come last. */
import "./topics/life.js";
import "./topics/play.js";
import "./topics/volume.js";
import "./topics/trouble.js";
import "./topics/example.js";
import "./topics/delivery.js";
import "./topics/state.js";
