package io.github.snowflakeid.shop;

import io.github.snowflakeid.persistence.SnowflakeId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** A small web and JPA application that prints how many milliseconds its start took. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
public final class Shop {

    private final Purchases purchases;

    Shop(Purchases purchases) {
        this.purchases = purchases;
    }

    @PostMapping("/purchases")
    long buy() {
        return purchases.save(new Purchase()).id;
    }

    /** Takes Boot's usual arguments. */
    public static void main(String[] args) {
        long start = System.nanoTime();
        ConfigurableApplicationContext context = SpringApplication.run(Shop.class, args);
        double millis = (System.nanoTime() - start) / 1e6;
        long id = context.getBean(Shop.class).buy();
        context.close();
        System.out.println(id + " " + millis);
    }
}

/** Without the starter the JVM ignores the annotation, whose class is then missing, and the key stays 0. */
@Entity
class Purchase {
    @Id
    @SnowflakeId
    long id;
}

interface Purchases extends JpaRepository<Purchase, Long> {}
