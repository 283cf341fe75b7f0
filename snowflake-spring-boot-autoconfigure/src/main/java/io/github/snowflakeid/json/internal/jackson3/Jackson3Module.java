package io.github.snowflakeid.json.internal.jackson3;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import io.github.snowflakeid.PublicIds;
import io.github.snowflakeid.json.internal.model.DeclaredProperty;
import io.github.snowflakeid.json.internal.model.IdForm;
import io.github.snowflakeid.json.internal.model.IdModule;
import io.github.snowflakeid.json.internal.model.LazyIds;
import io.github.snowflakeid.json.internal.model.LongTypes;
import io.github.snowflakeid.json.internal.model.StringIdSwitch;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.ValueInstantiator;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.AnnotatedParameter;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.introspect.ObjectIdInfo;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.ValueSerializerModifier;

/** Gives Jackson 3 the keys for {@code @PublicId}, and the switch that writes IDs as strings. */
@SuppressWarnings("serial")
public final class Jackson3Module extends SimpleModule implements IdModule {
    private final transient StringIdSwitch strings;
    private final transient PublicIds ids;

    public Jackson3Module(StringIdSwitch strings, PublicIds ids) {
        super("snowflake-ids");
        this.strings = strings;
        this.ids = ids;
    }

    @Override
    public void setupModule(SetupContext context) {
        super.setupModule(context);
        context.insertAnnotationIntrospector(new Introspector());
        context.addSerializerModifier(new ProxiesAndKeys());
        context.addDeserializerModifier(new WrappersAsValues());
        context.addKeyDeserializers((type, config, bean) -> {
            IdForm form = IdForm.ofMapKey(ids, type.getRawClass());
            return form == null ? null : Jackson3Readers.key(form, type.getRawClass());
        });
    }

    @Override
    public Object addTo(Object mapper) {
        return mapper instanceof ObjectMapper ours
                        && ours.registeredModules().stream().noneMatch(Jackson3Module.class::isInstance)
                ? ours.rebuild().addModule(this).build()
                : mapper;
    }

    private static JavaType typeOf(Annotated annotated) {
        return annotated instanceof AnnotatedMethod setter && setter.getParameterCount() == 1
                ? setter.getParameterType(0)
                : annotated.getType();
    }

    private static DeclaredProperty declare(AnnotatedMember member) {
        int depth = LongTypes.depthOf(
                typeOf(member),
                JavaType::getRawClass,
                type -> type.hasContentType() ? type.getContentType() : type.containedType(0));
        return new DeclaredProperty(
                member.getMember(),
                member instanceof AnnotatedParameter parameter ? parameter.getIndex() : -1,
                member::getAnnotation,
                depth);
    }

    private final class Introspector extends NopAnnotationIntrospector {
        @Override
        public @Nullable Object findSerializer(MapperConfig<?> config, Annotated annotated) {
            IdForm form = publicId(annotated);
            if (form != null) {
                return annotated instanceof AnnotatedClass
                        ? Jackson3Writers.valueClass(form)
                        : Jackson3Writers.hidden(form);
            }
            return annotated instanceof AnnotatedMember member
                            && member.getMember() != null
                            && !DeclaredProperty.namesSerializer(member.getAnnotation(JsonSerialize.class))
                            && declare(member).isString(strings)
                    ? new Jackson3Writers.Strings()
                    : null;
        }

        @Override
        public @Nullable Object findDeserializer(MapperConfig<?> config, Annotated annotated) {
            IdForm form = publicId(annotated);
            return form == null ? null : new Jackson3Readers.Hidden(form, typeOf(annotated));
        }

        @Override
        public @Nullable ObjectIdInfo findObjectIdInfo(MapperConfig<?> config, Annotated annotated) {
            JsonIdentityInfo identity = annotated.getAnnotation(JsonIdentityInfo.class);
            if (identity != null) {
                JavaType type = typeOf(annotated);
                DeclaredProperty.refuseAsIdentity(
                        (type.hasContentType() ? type.getContentType() : type).getRawClass(), identity);
            }
            return null;
        }

        private @Nullable IdForm publicId(Annotated annotated) {
            if (annotated instanceof AnnotatedClass) {
                return IdForm.inside(ids, annotated.getRawType());
            }
            return annotated instanceof AnnotatedMember member && member.getMember() != null
                    ? declare(member).publicId(ids)
                    : null;
        }
    }

    private final class ProxiesAndKeys extends ValueSerializerModifier {
        @Override
        public ValueSerializer<?> modifySerializer(
                SerializationConfig config, BeanDescription.Supplier bean, ValueSerializer<?> usual) {
            LazyIds key = LazyIds.of(bean.getBeanClass(), usual, ids, strings);
            return key == null ? usual : Jackson3Writers.lazy(usual, key);
        }

        /** Jackson writes a wrapper that is a map key without asking for its member's serializer. */
        @Override
        public ValueSerializer<?> modifyKeySerializer(
                SerializationConfig config,
                JavaType type,
                BeanDescription.Supplier bean,
                ValueSerializer<?> serializer) {
            IdForm form = IdForm.inside(ids, type.getRawClass());
            if (form != null) {
                return Jackson3Writers.key(form);
            }
            AnnotatedMember key = bean.get().findJsonKeyAccessor();
            AnnotatedMember member = key != null ? key : bean.get().findJsonValueAccessor();
            IdForm wrapped = member == null ? null : declare(member).publicId(ids);
            return wrapped == null ? serializer : Jackson3Writers.hidden(wrapped.misused());
        }
    }

    /** A wrapper is a class around one {@code long}, such as {@code OrderId}. */
    private final class WrappersAsValues extends ValueDeserializerModifier {
        @Override
        public ValueDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription.Supplier bean, ValueDeserializer<?> usual) {
            ValueInstantiator creator =
                    usual instanceof ValueInstantiator.Gettable owner ? owner.getValueInstantiator() : null;
            if (creator == null || !creator.canCreateFromLong()) {
                return usual;
            }
            Stream<AnnotatedMember> parameters = Stream.concat(
                            bean.get().getConstructors().stream(), bean.get().getFactoryMethods().stream())
                    .filter(each -> each.getParameterCount() == 1)
                    .map(each -> each.getParameter(0));
            return Stream.concat(parameters, Stream.ofNullable(bean.get().findJsonValueAccessor()))
                    .map(member -> declare(member).publicId(ids))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .<ValueDeserializer<?>>map(form -> Jackson3Readers.wrapper(form, usual, creator))
                    .orElse(usual);
        }
    }
}
