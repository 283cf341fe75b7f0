package com.example;

import com.google.protobuf.StringValue;
import io.github.snowflakeid.IdGenerator;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.ManagedChannelBuilder;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.protobuf.ProtoUtils;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeUnit;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;

@SpringBootApplication
class GrpcApplication {

    public static void main(String[] args) throws Exception {
        try (ConfigurableApplicationContext context = SpringApplication.run(GrpcApplication.class, args)) {
            System.out.println("answered " + ping());
            System.out.println("issued " + context.getBean(IdGenerator.class).nextId());
        }
    }

    private static String ping() throws Exception {
        var text = ProtoUtils.marshaller(StringValue.getDefaultInstance());
        var ping = MethodDescriptor.newBuilder(text, text)
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName("example/ping")
                .build();
        Server server = NettyServerBuilder.forAddress(new InetSocketAddress("127.0.0.1", 0))
                .addService(ServerServiceDefinition.builder("example")
                        .addMethod(ping, ServerCalls.asyncUnaryCall((request, reply) -> {
                            reply.onNext(StringValue.of("pong"));
                            reply.onCompleted();
                        }))
                        .build())
                .build()
                .start();
        try {
            ManagedChannel channel = ManagedChannelBuilder.forAddress("127.0.0.1", server.getPort())
                    .usePlaintext()
                    .build();
            CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(60, TimeUnit.SECONDS);
            String answer = ClientCalls.blockingUnaryCall(channel, ping, options, StringValue.of("ping"))
                    .getValue();
            channel.shutdownNow();
            return answer;
        } finally {
            server.shutdownNow();
        }
    }
}
