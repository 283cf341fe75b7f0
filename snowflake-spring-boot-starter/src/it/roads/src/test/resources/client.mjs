// Prints every value of the replies as JavaScript sees it.
for (const url of process.argv.slice(2)) {
  JSON.parse(await (await fetch(url)).text(), (key, value) => {
    if (typeof value !== "object") console.log(String(value));
    return value;
  });
}
