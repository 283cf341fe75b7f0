package io.github.snowflakeid.json.internal.jackson2;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationConfig;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.ValueInstantiator;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedClass;
import com.fasterxml.jackson.databind.introspect.AnnotatedMember;
import com.fasterxml.jackson.databind.introspect.AnnotatedMethod;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.introspect.ObjectIdInfo;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.BeanSerializerModifier;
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

/** Gives Jackson 2 the keys for {@code @PublicId}, and the switch that writes IDs as strings. */
@SuppressWarnings("serial")
public final class Jackson2Module extends SimpleModule implements IdModule {
    private final transient StringIdSwitch strings;
    private final transient PublicIds ids;

    public Jackson2Module(StringIdSwitch strings, PublicIds ids) {
        super("snowflake-ids");
        this.strings = strings;
        this.ids = ids;
    }

    @Override
    public void setupModule(SetupContext context) {
        super.setupModule(context);
        context.insertAnnotationIntrospector(new Introspector());
        context.addBeanSerializerModifier(new ProxiesAndKeys());
        context.addBeanDeserializerModifier(new WrappersAsValues());
        context.addKeyDeserializers((type, config, bean) -> {
            IdForm form = IdForm.ofMapKey(ids, type.getRawClass());
            return form == null ? null : Jackson2Readers.key(form, type.getRawClass());
        });
    }

    @Override
    public Object addTo(Object mapper) {
        return mapper instanceof ObjectMapper ours ? ours.registerModule(this) : mapper;
    }

    private static JavaType typeOf(Annotated annotated) {
        return annotated instanceof AnnotatedMethod setter && setter.getParameterCount() == 1
                ? setter.getParameterType(0)
                : annotated.getType();
    }

    public static DeclaredProperty declare(AnnotatedMember member) {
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
        public @Nullable Object findSerializer(Annotated annotated) {
            IdForm form = publicId(annotated);
            if (form != null) {
                return annotated instanceof AnnotatedClass
                        ? Jackson2Writers.valueClass(form)
                        : Jackson2Writers.hidden(form);
            }
            return annotated instanceof AnnotatedMember member
                            && member.getMember() != null
                            && !DeclaredProperty.namesSerializer(member.getAnnotation(JsonSerialize.class))
                            && declare(member).isString(strings)
                    ? new Jackson2Writers.Strings()
                    : null;
        }

        @Override
        public @Nullable Object findDeserializer(Annotated annotated) {
            IdForm form = publicId(annotated);
            return form == null ? null : new Jackson2Readers.Hidden(form, typeOf(annotated));
        }

        @Override
        public @Nullable ObjectIdInfo findObjectIdInfo(Annotated annotated) {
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

    private final class ProxiesAndKeys extends BeanSerializerModifier {
        @Override
        public JsonSerializer<?> modifySerializer(
                SerializationConfig config, BeanDescription bean, JsonSerializer<?> usual) {
            LazyIds key = LazyIds.of(bean.getBeanClass(), usual, ids, strings);
            return key == null ? usual : Jackson2Writers.lazy(usual, key);
        }

        /** Jackson writes a wrapper that is a map key without asking for its member's serializer. */
        @Override
        public JsonSerializer<?> modifyKeySerializer(
                SerializationConfig config, JavaType type, BeanDescription bean, JsonSerializer<?> serializer) {
            IdForm form = IdForm.inside(ids, type.getRawClass());
            if (form != null) {
                return Jackson2Writers.key(form);
            }
            AnnotatedMember key = bean.findJsonKeyAccessor();
            AnnotatedMember member = key != null ? key : bean.findJsonValueAccessor();
            IdForm wrapped = member == null ? null : declare(member).publicId(ids);
            return wrapped == null ? serializer : Jackson2Writers.hidden(wrapped.misused());
        }
    }

    /** A wrapper is a class around one {@code long}, such as {@code OrderId}. */
    private final class WrappersAsValues extends BeanDeserializerModifier {
        @Override
        public JsonDeserializer<?> modifyDeserializer(
                DeserializationConfig config, BeanDescription bean, JsonDeserializer<?> usual) {
            ValueInstantiator creator =
                    usual instanceof ValueInstantiator.Gettable owner ? owner.getValueInstantiator() : null;
            if (creator == null || !creator.canCreateFromLong()) {
                return usual;
            }
            Stream<AnnotatedMember> parameters = Stream.concat(
                            bean.getConstructors().stream(), bean.getFactoryMethods().stream())
                    .filter(each -> each.getParameterCount() == 1)
                    .map(each -> each.getParameter(0));
            return Stream.concat(parameters, Stream.ofNullable(bean.findJsonValueAccessor()))
                    .map(member -> declare(member).publicId(ids))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .<JsonDeserializer<?>>map(form -> Jackson2Readers.wrapper(form, usual, creator))
                    .orElse(usual);
        }
    }
}
