#!/usr/bin/env bash
# Prints texts.csv with OpenSSL and Perl alone, so that the fixtures owe nothing to the library. The keys are not secret.
set -euo pipefail
for key in AAECAwQFBgcICQoLDA0ODw== Hx4dHBsaGRgXFhUUExIREA8ODQwLCgkIBwYFBAMCAQA=; do
  hex=$(openssl base64 -d <<<"$key" | od -An -v -tx1 | tr -d ' \n')
  for prefix in ord u 0123456789abcdef; do
    check=$(printf %s "$prefix" | openssl dgst -sha256 -r | cut -c1-16)
    for id in 0 1 393826547217232108 9223372036854775807; do
      printf '%016x%s' "$id" "$check" | perl -ne 'print pack "H*", $_' |
        openssl enc "-aes-$((${#hex} * 4))-ecb" -nopad -K "$hex" |
        perl -MMath::BigInt -0777 -ne 'printf "%022s\n", Math::BigInt->from_bytes($_)->to_base(62)' |
        sed "s|^|$key,$prefix,$id,${prefix}_|"
    done
  done
done
