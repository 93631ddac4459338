import { observe, type Setting } from "./settings";

/** Makes a checkbox, a menu, a slider or a field show a setting, and change it. */
export function bind<T>(id: string, setting: Setting<T>): void {
  const control = document.getElementById(id);
  if (!(control instanceof HTMLInputElement || control instanceof HTMLSelectElement))
    throw new Error(`the page has no control ${id}`);
  const box = control instanceof HTMLInputElement && control.type === "checkbox" ? control : undefined;
  const show = () => {
    if (box) box.checked = setting.value === true;
    else control.value = String(setting.value);
  };
  // Otherwise the browser would put back the value that the control had when the page was left.
  control.autocomplete = "off";
  control.onchange = () => {
    setting.set(setting.format.parse(box ? String(box.checked) : control.value) ?? setting.value);
    show();
  };
  observe([setting], show);
}
