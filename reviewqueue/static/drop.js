// Files dropped anywhere on the page are sent one by one, so that one bad file costs no other.

const form = document.querySelector("#drop");
const waiting = [];
const tally = { files: 0, sentFiles: 0, bytes: 0, sentBytes: 0 };

function show(bytesOfCurrent) {
  const panel = document.querySelector("#sending");
  panel.hidden = !waiting.length;
  panel.querySelector("p").textContent = `Sending ${tally.sentFiles + 1} of ${tally.files}. Keep this page open.`;
  panel.querySelector("progress").value = (tally.sentBytes + bytesOfCurrent) / (tally.bytes || 1);
}

function refuse(file, reason) {
  const notice = Object.assign(document.createElement("p"), { className: "notice error" });
  notice.textContent = `${file.name} was not added. ${reason}`;
  document.querySelector("#refused").append(notice);
}

// Resolves to the reason for a refusal, if any. `fetch` cannot report an upload's progress.
function send(file) {
  if (file.size > Number(form.dataset.maxBytes)) return `It is larger than ${form.dataset.maxBytes / 2 ** 20} MB.`;
  const body = new FormData();
  body.append("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  body.append("file", file);
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    request.open("POST", form.action);
    request.setRequestHeader("Accept", "application/json");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded }) => show(loaded);
    request.onloadend = () => {
      const refused = request.response?.refused;
      resolve(refused ? refused[0]?.reason : "It did not arrive, or it is a folder. Choose it again: no file is added twice.");
    };
    request.send(body);
  });
}

async function add(files) {
  const isSending = waiting.length > 0;
  for (const file of files) {
    waiting.push(file);
    tally.files += 1;
    tally.bytes += file.size;
  }
  while (!isSending && waiting.length) {
    show(0);
    const [file] = waiting;
    const reason = await send(file);
    if (reason) refuse(file, reason);
    // Not from the list itself, whose own polling would make htmx drop this request as a repeat.
    else await htmx.ajax("GET", form.dataset.progress, { source: "#sending", target: "#progress", swap: "outerHTML" }).catch(() => {});
    tally.sentFiles += 1;
    tally.sentBytes += file.size;
    waiting.shift();
  }
  show(0);
}

function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files") || event.target.id === "table") return;
  event.preventDefault();
  form.classList.toggle("dragging", event.type === "dragover");
  if (event.type === "drop") add([...event.dataTransfer.files]);
}

if (form) {
  for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, onDrag);
  form.elements.file.addEventListener("change", ({ target }) => {
    add([...target.files]);
    target.value = "";
  });
  addEventListener("beforeunload", (event) => waiting.length && event.preventDefault());
}
