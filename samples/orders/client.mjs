// Creates an order and fetches it again by its ID. Usage: node client.mjs http://localhost:8081
const orders = `${process.argv[2]}/orders`;
const created = await fetch(orders, {
  method: "POST",
  headers: { "Content-Type": "application/json" },
  body: JSON.stringify({ item: "coffee" }),
});
const { id } = await created.json();

for (const [form, value] of [["string", id], ["number", Number(id)]]) {
  const found = await fetch(`${orders}/${value}`);
  console.log(`as a ${form}: ${value}, found: ${found.ok}`);
}
