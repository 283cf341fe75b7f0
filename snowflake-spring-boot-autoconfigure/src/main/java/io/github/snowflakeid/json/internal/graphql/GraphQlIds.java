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
import io.github.snowflakeid.json.JsonStringId;
import io.github.snowflakeid.json.PublicId;
import io.github.snowflakeid.json.internal.model.Declarations;
import io.github.snowflakeid.json.internal.model.IdForm;
import io.github.snowflakeid.json.internal.model.LongTypes;
import io.github.snowflakeid.json.internal.model.ValueClasses;
import java.lang.annotation.Annotation;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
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
import org.springframework.graphql.data.method.annotation.SchemaMapping;
import org.springframework.graphql.execution.ErrorType;
import org.springframework.graphql.execution.SelfDescribingDataFetcher;
import org.springframework.util.ReflectionUtils;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Decodes the public and typed IDs among each field's arguments before Spring binds them, and encodes those in its result. */
public final class GraphQlIds implements SchemaDirectiveWiring {
    private static final List<Class<?>> WRAPPERS = List.of(
            ArgumentValue.class, Publisher.class, CompletionStage.class, DataFetcherResult.class, Optional.class);
    private static final List<Class<? extends Annotation>> PUBLIC_ID = List.of(PublicId.class);
    private static final List<Class<? extends Annotation>> EITHER = List.of(PublicId.class, JsonStringId.class);
    private final PublicIds ids;

    public GraphQlIds(PublicIds ids) {
        this.ids = ids;
    }

    /** Whether a GraphQL method of this controller has, takes or returns a declared ID. */
    public static boolean reachesIds(Class<?> controller) {
        return Arrays.stream(ReflectionUtils.getAllDeclaredMethods(controller))
                .filter(method -> AnnotatedElementUtils.hasAnnotation(method, SchemaMapping.class)
                        || method.isAnnotationPresent(BatchMapping.class))
                .flatMap(method -> IntStream.range(-1, method.getParameterCount())
                        .mapToObj(index -> new MethodParameter(method, index)))
                .map(ResolvableType::forMethodParameter)
                .anyMatch(GraphQlIds::holdsIds);
    }

    private static boolean holdsIds(ResolvableType type) {
        return annotationOf(type) != null || Declarations.reached(type, EITHER).isPresent();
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
        boolean scalar = GraphQLTypeUtil.unwrapAll(field.getElement().getType()) instanceof GraphQLScalarType;
        String name = fetcher instanceof PropertyDataFetcher<?> renamed
                ? renamed.getPropertyName()
                : field.getElement().getName();
        if (fetcher instanceof SelfDescribingDataFetcher<?> method) {
            if (method.getClass().getPackageName().endsWith(".data.query")
                    && Declarations.reached(method.getReturnType(), PUBLIC_ID).isPresent()) {
                throw refusal(method.getDescription(), "Write a controller method for that query.");
            }
            IdForm result = property(annotationOf(method.getReturnType()), method.getReturnType(), name);
            DataFetcher<?> reading = method.getArguments().values().stream().anyMatch(GraphQlIds::holdsIds)
                    ? request -> decoding(method, request)
                    : method;
            field.setFieldDataFetcher(scalar ? request -> encode(reading.get(request), result) : reading);
        } else if (scalar && fetcher instanceof TrivialDataFetcher<?>) {
            field.setFieldDataFetcher((TrivialDataFetcher<Object>) request -> {
                Object source = request.getSource();
                Object value = fetcher.get(request);
                return source == null || value == null || value instanceof CharSequence
                        ? value
                        : encode(
                                value,
                                IdForm.of(ids, Declarations.find(source.getClass(), name, PublicId.class), 0, name));
            });
        } else if (scalar && fetcher != null) {
            field.setFieldDataFetcher(request -> encode(fetcher.get(request), null));
        }
        return field.getElement();
    }

    /** With no declaration, the value's own class says whether it is an ID. */
    private @Nullable Object encode(@Nullable Object value, @Nullable IdForm declared) {
        if (value instanceof Mono<?> later) {
            return later.mapNotNull(each -> encode(each, declared));
        }
        if (value instanceof Publisher<?> many) {
            return Flux.from(many).mapNotNull(each -> encode(each, declared));
        }
        if (value instanceof CompletionStage<?> later) {
            return later.thenApply(each -> encode(each, declared));
        }
        if (value instanceof DataFetcherResult<?> wrapped) {
            return wrapped.map(each -> encode(each, declared));
        }
        IdForm id = declared != null
                ? declared
                : IdForm.outsideJson(ids, null, ResolvableType.forClass(leafOf(value)), "a GraphQL field");
        return id == null ? value : id.write(value);
    }

    private static Class<?> leafOf(@Nullable Object value) {
        if (value instanceof Collection<?> many) {
            return leafOf(many.stream().filter(Objects::nonNull).findFirst());
        }
        if (value instanceof Optional<?> optional) {
            return leafOf(optional.orElse(null));
        }
        return value == null ? Object.class : value.getClass();
    }

    private static @Nullable PublicId annotationOf(ResolvableType type) {
        if (!(type.getSource() instanceof MethodParameter place)) {
            return null;
        }
        PublicId onMethod = place.getParameterIndex() < 0
                ? AnnotatedElementUtils.findMergedAnnotation(place.getExecutable(), PublicId.class)
                : null;
        return onMethod != null ? onMethod : Declarations.publicId(new TypeDescriptor(place));
    }

    private @Nullable IdForm property(@Nullable PublicId annotation, ResolvableType type, String name) {
        return IdForm.outsideJson(ids, annotation, LongTypes.unwrap(type, WRAPPERS), name);
    }

    private @Nullable Object decoding(SelfDescribingDataFetcher<?> method, DataFetchingEnvironment request)
            throws Exception {
        Map<String, Object> arguments = new LinkedHashMap<>(request.getArguments());
        try {
            method.getArguments()
                    .forEach((name, type) -> arguments.computeIfPresent(
                            name, (key, given) -> decode(given, type, annotationOf(type), name)));
        } catch (IllegalArgumentException e) {
            return DataFetcherResult.newResult()
                    .error(GraphqlErrorBuilder.newError(request)
                            .errorType(ErrorType.BAD_REQUEST)
                            .message(IdForm.REFUSAL)
                            .build())
                    .build();
        }
        return method.get(DataFetchingEnvironmentImpl.newDataFetchingEnvironment(request)
                .arguments(arguments)
                .build());
    }

    private @Nullable Object decode(
            @Nullable Object value, ResolvableType type, @Nullable PublicId annotation, String place) {
        Class<?> owner = LongTypes.leafOf(LongTypes.unwrap(type, WRAPPERS));
        IdForm id = property(annotation, type, place);
        if (id != null) {
            return id.read(value, ValueClasses.isTypedId(owner) ? owner : type.toClass());
        }
        if (value instanceof List<?> many) {
            return many.stream().map(each -> decode(each, type, null, place)).toList();
        }
        if (!(value instanceof Map<?, ?> input)) {
            return value;
        }
        Map<Object, @Nullable Object> decoded = new LinkedHashMap<>(input);
        Declarations.propertiesOf(owner)
                .forEach((name, member) -> decoded.computeIfPresent(
                        name,
                        (key, given) -> decode(
                                given,
                                member,
                                Declarations.find(owner, name, PublicId.class),
                                owner.getName() + "." + name)));
        return decoded;
    }

    private static IllegalStateException refusal(String place, String fix) {
        return new IllegalStateException(
                Messages.of("@PublicId cannot be applied in " + place + ".", fix + " " + IdForm.WAY_OUT));
    }
}
