// Creates an order and fetches it again, by its ID and by its public ID. Usage: node client.js http://localhost:8081
import createClient from "openapi-fetch";
import type { paths } from "./orders.js";

declare const process: { argv: string[] };
const api = createClient<paths>({ baseUrl: process.argv[2] });

const { data: created } = await api.POST("/orders", { body: { item: "coffee" } });
if (!created?.id || !created.receipt) {
  throw new Error("The order was not created.");
}
// This compiles only if the OpenAPI document calls both IDs strings.
const id: string = created.id;
const receipt: string = created.receipt;

const byId = await api.GET("/orders/{id}", { params: { path: { id } } });
const byPublicId = await api.GET("/receipts/{id}", { params: { path: { id: receipt } } });
console.log(JSON.stringify({ order: byId.data, receipt: byPublicId.data }));
