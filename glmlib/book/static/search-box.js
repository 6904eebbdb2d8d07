// A pasted traceback can be longer than a server allows in an address. Its end matters.
addEventListener("formdata", ({ formData }) => {
  if (formData.has("q")) formData.set("q", formData.get("q").slice(-2000));
}, true);
