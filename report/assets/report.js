// Conveniences only: the page reads without them. Nothing here turns text into markup.
"use strict";

function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children);
    return made;
}

// A citation opens over the page, so that the reader keeps their place.
function showRecord(record) {
    const viewer = document.getElementById("viewer");
    const copy = record.cloneNode(true);
    copy.removeAttribute("id");
    copy.open = true;
    viewer.lastElementChild.replaceChildren(copy);
    if (!viewer.open) {
        viewer.showModal();
    }
}

function followLink(event) {
    if (event.target.id === "viewer") {
        event.target.close();
        return;
    }
    const link = event.target.closest("a[href^='#']");
    const target = link && document.getElementById(link.getAttribute("href").slice(1));
    if (!target || target.tagName !== "DETAILS") {
        return;
    }
    if (target.closest(".records")) {
        event.preventDefault();
        showRecord(target);
    } else {
        target.open = true;
    }
}

function choice(label, values) {
    const options = [...values].sort().map((value) => element("option", {}, value));
    const select = element("select", {}, element("option", {value: ""}, "All"), ...options);
    return {select, label: element("label", {}, label, select)};
}

// A row's class lists what it can be selected by, as "kind:request outcome:refused".
function addFilter(table) {
    const rows = [...table.tBodies[0].rows];
    const texts = rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" ").toLowerCase());
    const facets = new Map();
    for (const word of rows.flatMap((row) => [...row.classList])) {
        const [facet, value] = word.split(":");
        facets.set(facet, (facets.get(facet) || new Set()).add(value));
    }
    const choices = [...facets].map(([facet, values]) => ({facet, ...choice(facet, values)}));
    const search = element("input", {type: "search", placeholder: "Any words"});
    const count = element("output", {});

    function apply() {
        const words = search.value.toLowerCase().split(/\s+/);
        const wanted = choices.filter(({select}) => select.value).map(({facet, select}) => `${facet}:${select.value}`);
        rows.forEach((row, index) => {
            row.hidden = !words.every((word) => texts[index].includes(word)) ||
                !wanted.every((name) => row.classList.contains(name));
        });
        count.value = `${rows.filter((row) => !row.hidden).length} of ${rows.length} rows`;
    }

    const bar = element("div", {className: "filter", role: "search"},
        element("label", {}, "search", search), ...choices.map(({label}) => label), count);
    bar.addEventListener("input", apply);
    bar.addEventListener("change", apply);
    table.before(bar);
    const window = element("div", {className: "window", tabIndex: 0, role: "region", ariaLabel: "Rows"});
    table.replaceWith(window);
    window.append(table);
    apply();
}

document.addEventListener("click", followLink);
document.querySelectorAll("table.filtered").forEach(addFilter);
