/** The topics that share one page for most of their tests. `node --test web/test/topics/NAME.js` runs one alone. */
import "./topics/explaining.js";
import "./topics/picking.js";
import "./topics/scene.js";
import "./topics/controls.js";
