package io.github.snowflakeid.worker.kubernetes;

import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;

/**
 * A body that must arrive in time, since a request's own time-out ends with the headers. A limit on {@code sendAsync}
 * would depend on the common pool, which the application may have filled.
 */
final class TimedBody implements BodySubscriber<String> {

    private final BodySubscriber<String> text = BodySubscribers.ofString(StandardCharsets.UTF_8);
    private final CompletableFuture<String> body;

    TimedBody(long nanos) {
        body = text.getBody().toCompletableFuture().copy().orTimeout(nanos, TimeUnit.NANOSECONDS);
    }

    @Override
    public CompletionStage<String> getBody() {
        return body;
    }

    @Override
    public void onSubscribe(Flow.Subscription subscription) {
        text.onSubscribe(subscription);
        var unused = body.exceptionally(failure -> {
            subscription.cancel();
            return "";
        });
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        text.onNext(buffers);
    }

    @Override
    public void onError(Throwable failure) {
        text.onError(failure);
    }

    @Override
    public void onComplete() {
        text.onComplete();
    }
}
