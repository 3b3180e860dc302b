// Shows one of the values that Python wrote into each data-each-* attribute. It computes none.
"use strict";

for (const viewer of document.querySelectorAll(".viewer")) {
  const sliders = [...viewer.querySelectorAll("input")];
  const count = (slider) => Number(slider.max) + 1;
  const bindings = [...viewer.querySelectorAll("*")].flatMap((element) =>
    [...element.attributes]
      .filter(({ name }) => name.startsWith("data-each-"))
      .map(({ name, value }) => [element, name.replace("data-each-", ""), value.split("|")]),
  );

  const show = () => {
    const position = sliders.reduce((sum, slider) => sum * count(slider) + Number(slider.value), 0);
    for (const [element, name, values] of bindings) {
      if (name === "text") element.textContent = values[position];
      else element.setAttribute(name, values[position]);
    }
  };

  const point = (event) => {
    const box = event.currentTarget.getBoundingClientRect();
    const shares = [(event.clientY - box.top) / box.height, (event.clientX - box.left) / box.width];
    sliders.forEach((slider, axis) => (slider.value = Math.floor(shares[axis] * count(slider))));
    show();
  };

  viewer.addEventListener("input", show);
  viewer.querySelector(".surface")?.addEventListener("pointermove", point);
  viewer.querySelector(".surface")?.addEventListener("pointerdown", point);
  addEventListener("pageshow", show); // a browser may put the sliders back where they were
}
