package io.github.snowflakeid.internal.issue;

/** The arithmetic of a layout. A node is the datacenter ID and the worker ID together, as one number. */
public record Bits(
        long epochMillis,
        long tickMillis,
        int timestampBits,
        int datacenterBits,
        int workerBits,
        int sequenceBits,
        boolean sequenceLowest) {

    /** Stored format: equal for layouts that can share marks. */
    public String signature() {
        String node = "n" + (datacenterBits + workerBits);
        String sequence = "s" + sequenceBits;
        return epochMillis + "-" + tickMillis + "ms-t" + timestampBits
                + (sequenceLowest ? node + sequence : sequence + node);
    }

    public long tickAt(long millis) {
        return tickMillis == 1 ? millis - epochMillis : Math.floorDiv(millis - epochMillis, tickMillis);
    }

    /** The first millisecond of a tick. */
    public long startOf(long tick) {
        return epochMillis + tick * tickMillis;
    }

    /** The last millisecond of a tick. */
    public long endOf(long tick) {
        return startOf(tick + 1) - 1;
    }

    public long lastTick() {
        return (1L << timestampBits) - 1;
    }

    public long compose(long tick, int node, long sequence) {
        return tick << timeShift() | (long) node << nodeShift() | sequence << sequenceShift();
    }

    /** The tick of an ID, or -1 for a negative number. */
    public long tickOf(long id) {
        return id < 0 ? -1 : id >>> timeShift();
    }

    public int nodeOf(long id) {
        return (int) ((id & nodeMask()) >>> nodeShift());
    }

    public int sequenceOf(long id) {
        return (int) ((id & sequenceMask()) >>> sequenceShift());
    }

    public int node(int datacenterId, int workerId) {
        return datacenterId << workerBits | workerId;
    }

    public int workerOf(int node) {
        return node & ((1 << workerBits) - 1);
    }

    public int timeShift() {
        return datacenterBits + workerBits + sequenceBits;
    }

    int nodeShift() {
        return sequenceLowest ? sequenceBits : 0;
    }

    int sequenceShift() {
        return sequenceLowest ? 0 : datacenterBits + workerBits;
    }

    long nodeMask() {
        return ((1L << (datacenterBits + workerBits)) - 1) << nodeShift();
    }

    long sequenceMask() {
        return ((1L << sequenceBits) - 1) << sequenceShift();
    }
}
