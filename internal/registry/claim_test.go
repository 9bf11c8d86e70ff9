package registry

import "testing"

func TestBundledFirstLinesAskForAWholeWord(t *testing.T) {
	for line, want := range map[string]string{
		"#!/usr/bin/env -S python3 -u":              "python",
		"#!/usr/bin/python3.14t":                    "python",
		"#!/usr/bin/env -S uv run --script":         "python",
		"#! /bin/sh -e":                             "shell",
		"#!/usr/bin/env\tbash":                      "shell",
		"#!/usr/bin/env -S LANG=C bash":             "shell",
		"#!/bin/busybox sh":                         "shell",
		"#!/home/node/bin/bash":                     "shell",
		"#!/usr/bin/env node":                       "javascript",
		"#!/usr/bin/env ts-node-script":             "typescript",
		"#!/usr/bin/lua5.4":                         "lua",
		"#!/usr/bin/env luajit":                     "lua",
		"#!/usr/bin/env -S cargo +nightly -Zscript": "rust",
		"#!/usr/bin/java --source 25":               "java",
		"#!/home/node/bin/perl":                     "",
		"#!/opt/python/bin/ruby":                    "",
		"#!/usr/bin/env shellcheck":                 "",
		"#!/usr/bin/env bundle":                     "",
		"#!/usr/bin/tclsh":                          "",
	} {
		for _, text := range []string{line, line + "\n# python\n", "\uFEFF" + line + "\r\n"} {
			got, _ := BundledSet().Claiming(File{Paths: []string{"run"}, Start: func() []byte { return []byte(text) }})
			if got.Name != want {
				t.Errorf("%q went to %q, want %q", text, got.Name, want)
			}
		}
	}
}
