package io.github.snowflakeid.json.internal.graphql;

import graphql.GraphqlErrorBuilder;
import graphql.TrivialDataFetcher;
import graphql.execution.DataFetcherResult;
import graphql.schema.DataFetcher;
import graphql.schema.DataFetchingEnvironment;
import graphql.schema.DataFetchingEnvironmentImpl;
import graphql.schema.GraphQLFieldDefinition;
import graphql.schema.GraphQLObjectType;
import graphql.schema.GraphQLScalarType;
import graphql.schema.GraphQLTypeUtil;
import graphql.schema.PropertyDataFetcher;
import graphql.schema.idl.SchemaDirectiveWiring;
import graphql.schema.idl.SchemaDirectiveWiringEnvironment;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.internal.Messages;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.LongTypes;
import io.github.snowflakeid.json.internal.model.PublicIdProperty;
import java.lang.annotation.Annotation;
import java.lang.reflect.Parameter;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.core.MethodParameter;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.graphql.data.ArgumentValue;
import org.springframework.graphql.data.method.annotation.Argument;
import org.springframework.graphql.data.method.annotation.Arguments;
import org.springframework.graphql.data.method.annotation.BatchMapping;
import org.springframework.graphql.execution.ErrorType;
import org.springframework.graphql.execution.SelfDescribingDataFetcher;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Decodes the public IDs among each field's arguments before Spring binds them, and encodes those in its result. */
public final class GraphQlIds implements SchemaDirectiveWiring {
    private static final List<Class<?>> WRAPPERS = List.of(
            ArgumentValue.class, Publisher.class, CompletionStage.class, DataFetcherResult.class, Optional.class);
    private static final List<Class<? extends Annotation>> PUBLIC_ID = List.of(PublicId.class);
    private final PublicIds ids;

    public GraphQlIds(PublicIds ids) {
        this.ids = ids;
    }

    /** Stops start-up for the kinds of controller method whose IDs this class cannot reach. */
    public static void check(Class<?> controller) {
        ReflectionUtils.doWithMethods(controller, method -> {
            boolean unreachable = method.isAnnotationPresent(BatchMapping.class)
                    && AnnotatedElementUtils.hasAnnotation(method, PublicId.class);
            for (Parameter parameter : method.getParameters()) {
                boolean takesAll = parameter.isAnnotationPresent(Arguments.class)
                        || (MergedAnnotations.from(parameter.getType())
                                        .isPresent("org.springframework.data.web.ProjectedPayload")
                                && !parameter.isAnnotationPresent(Argument.class));
                unreachable |= takesAll
                        && Declarations.reached(ResolvableType.forType(parameter.getParameterizedType()), PUBLIC_ID)
                                .isPresent();
            }
            if (unreachable) {
                throw refusal(method.toString(), "Use @SchemaMapping and @Argument.");
            }
        });
    }

    @Override
    public GraphQLFieldDefinition onField(SchemaDirectiveWiringEnvironment<GraphQLFieldDefinition> field) {
        DataFetcher<?> fetcher =
                field.getFieldsContainer() instanceof GraphQLObjectType ? field.getFieldDataFetcher() : null;
        if (fetcher instanceof SelfDescribingDataFetcher<?> method) {
            if (method.getClass().getPackageName().endsWith(".data.query")
                    && Declarations.reached(method.getReturnType(), PUBLIC_ID).isPresent()) {
                throw refusal(method.getDescription(), "Write a controller method for that query.");
            }
            PublicIdProperty result = declared(method.getReturnType());
            if (result != null
                    || method.getArguments().values().stream()
                            .anyMatch(type -> declared(type) != null
                                    || Declarations.reached(type, PUBLIC_ID).isPresent())) {
                field.setFieldDataFetcher(new Mapped(method, result));
            }
        } else if (fetcher instanceof TrivialDataFetcher<?>
                && GraphQLTypeUtil.unwrapAll(field.getElement().getType()) instanceof GraphQLScalarType) {
            String name = fetcher instanceof PropertyDataFetcher<?> renamed
                    ? renamed.getPropertyName()
                    : field.getElement().getName();
            field.setFieldDataFetcher(
                    (TrivialDataFetcher<Object>) request -> encode(request.getSource(), name, fetcher.get(request)));
        }
        return field.getElement();
    }

    private @Nullable Object encode(@Nullable Object source, String name, @Nullable Object value) {
        if (source == null || value == null || value instanceof CharSequence) {
            return value;
        }
        PublicId annotation = Declarations.find(source.getClass(), name, PublicId.class);
        Object element = value instanceof Collection<?> many && !many.isEmpty()
                ? many.iterator().next()
                : value;
        PublicIdProperty id = annotation != null
                ? PublicIdProperty.of(ids, annotation, 0, source.getClass().getName() + "." + name)
                : element == null ? null : PublicIdProperty.inside(ids, element.getClass());
        return id == null ? value : id.write(value);
    }

    private @Nullable PublicIdProperty declared(ResolvableType type) {
        if (!(type.getSource() instanceof MethodParameter place)) {
            return null;
        }
        PublicId onMethod = place.getParameterIndex() < 0
                ? AnnotatedElementUtils.findMergedAnnotation(place.getExecutable(), PublicId.class)
                : null;
        return property(
                onMethod != null ? onMethod : Declarations.publicId(new TypeDescriptor(place)), type, place.toString());
    }

    private @Nullable PublicIdProperty property(@Nullable PublicId annotation, ResolvableType type, String name) {
        ResolvableType held = LongTypes.unwrap(type, WRAPPERS);
        return PublicIdProperty.of(
                ids,
                annotation != null ? annotation : Declarations.inside(LongTypes.leafOf(held), PublicId.class),
                LongTypes.depthOf(held),
                name);
    }

    private @Nullable Object decode(@Nullable Object value, ResolvableType type, @Nullable PublicIdProperty id) {
        if (id != null) {
            return id.read(value, type.toClass());
        }
        if (value instanceof List<?> many) {
            return many.stream().map(each -> decode(each, type, null)).toList();
        }
        if (!(value instanceof Map<?, ?> input)) {
            return value;
        }
        Class<?> owner = LongTypes.leafOf(LongTypes.unwrap(type, WRAPPERS));
        Map<Object, @Nullable Object> decoded = new LinkedHashMap<>(input);
        Declarations.propertiesOf(owner)
                .forEach((name, member) -> decoded.computeIfPresent(
                        name,
                        (key, given) -> decode(
                                given,
                                member,
                                property(
                                        Declarations.find(owner, name, PublicId.class),
                                        member,
                                        owner.getName() + "." + name))));
        return decoded;
    }

    private static IllegalStateException refusal(String place, String fix) {
        return new IllegalStateException(
                Messages.of("@PublicId cannot be applied in " + place + ".", fix + " " + PublicIdProperty.WAY_OUT));
    }

    /** A controller method that takes or returns public IDs. */
    private final class Mapped implements DataFetcher<Object> {
        private final SelfDescribingDataFetcher<?> method;
        private final @Nullable PublicIdProperty result;

        Mapped(SelfDescribingDataFetcher<?> method, @Nullable PublicIdProperty result) {
            this.method = method;
            this.result = result;
        }

        @Override
        public @Nullable Object get(DataFetchingEnvironment request) throws Exception {
            Map<String, Object> arguments = new LinkedHashMap<>(request.getArguments());
            try {
                method.getArguments()
                        .forEach((name, type) ->
                                arguments.computeIfPresent(name, (key, given) -> decode(given, type, declared(type))));
            } catch (IllegalArgumentException e) {
                return DataFetcherResult.newResult()
                        .error(GraphqlErrorBuilder.newError(request)
                                .errorType(ErrorType.BAD_REQUEST)
                                .message(PublicIdProperty.REFUSAL)
                                .build())
                        .build();
            }
            Object value = method.get(DataFetchingEnvironmentImpl.newDataFetchingEnvironment(request)
                    .arguments(arguments)
                    .build());
            return result == null ? value : encode(value, result);
        }

        private static @Nullable Object encode(@Nullable Object value, PublicIdProperty id) {
            if (value instanceof Mono<?> later) {
                return later.mapNotNull(each -> encode(each, id));
            }
            if (value instanceof Publisher<?> many) {
                return Flux.from(many).mapNotNull(each -> encode(each, id));
            }
            if (value instanceof CompletionStage<?> later) {
                return later.thenApply(each -> encode(each, id));
            }
            return value instanceof DataFetcherResult<?> wrapped
                    ? wrapped.map(each -> encode(each, id))
                    : id.write(value);
        }
    }
}
