package io.github.snowflakeid;

import java.time.Instant;

/**
 * The fields of an ID, as {@link IdLayout#decode} finds them.
 *
 * @param timestamp the start of the ID's tick
 * @param datacenterId the datacenter; 0 if the layout has no such field
 * @param workerId the worker
 * @param sequence the position within the tick
 */
public record IdParts(Instant timestamp, int datacenterId, int workerId, int sequence) {}
