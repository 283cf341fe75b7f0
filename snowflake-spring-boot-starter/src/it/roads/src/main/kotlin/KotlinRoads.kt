package com.example

import io.github.snowflakeid.json.PublicId
import org.springframework.web.bind.annotation.GetMapping
import org.springframework.web.bind.annotation.PathVariable
import org.springframework.web.bind.annotation.PostMapping
import org.springframework.web.bind.annotation.RequestBody
import org.springframework.web.bind.annotation.RequestParam
import org.springframework.web.bind.annotation.RestController

@JvmInline
value class Marked(@PublicId("ord") val value: Long)

@JvmInline
value class Plain(val value: Long)

interface HasId {
    val id: Long
}

data class Data(@PublicId("ord") val id: Long)

data class Overriding(@PublicId("ord") override val id: Long) : HasId

data class Inside(val id: Marked)

data class InsideNullable(val id: Marked?)

data class InsideList(val id: List<Marked>)

data class InsideKey(val id: Map<Marked, Int>)

data class Outside(@PublicId("ord") val id: Plain)

data class OutsideNullable(@PublicId("ord") val id: Plain?)

@RestController
class KotlinRoads {
    @PostMapping("/kotlin/data")
    fun data(@RequestBody body: Data) = body

    @PostMapping("/kotlin/overriding")
    fun overriding(@RequestBody body: Overriding) = body

    @PostMapping("/kotlin/inside")
    fun inside(@RequestBody body: Inside) = body

    @PostMapping("/kotlin/inside-nullable")
    fun insideNullable(@RequestBody body: InsideNullable) = body

    @PostMapping("/kotlin/inside-list")
    fun insideList(@RequestBody body: InsideList) = body

    @PostMapping("/kotlin/inside-key")
    fun insideKey(@RequestBody body: InsideKey) = body

    @PostMapping("/kotlin/outside")
    fun outside(@RequestBody body: Outside) = body

    @PostMapping("/kotlin/outside-nullable")
    fun outsideNullable(@RequestBody body: OutsideNullable) = body

    @GetMapping("/kotlin/inside/{id}")
    fun insidePath(@PathVariable id: Marked) = Inside(id)

    @GetMapping("/kotlin/outside/{id}")
    fun outsidePath(@PathVariable @PublicId("ord") id: Plain) = Outside(id)

    @GetMapping("/kotlin/nullable")
    fun nullable(@RequestParam id: Marked?) = InsideNullable(id)

    @GetMapping("/kotlin/list")
    fun list(@RequestParam id: List<Marked>) = InsideList(id)

    @GetMapping("/kotlin/form")
    fun form(form: Data) = form
}
