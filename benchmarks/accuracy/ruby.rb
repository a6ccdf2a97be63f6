# Records which lines call which methods, for ruby.py. Every Ruby process of a test run loads it first.
require "json"
require "ripper"

module CallTracer
  ROOT = "#{ENV.fetch("TRACED")}/"
  CLASS_OF = Kernel.instance_method(:class)
  # By the class of the receiver, the method's owner and name, and the caller's file: the lines.
  @lines = Hash.new { |all, key| all[key] = {} }
  @absolute = Hash.new { |all, file| all[file] = File.expand_path(file, ROOT) }
  @words = {}

  class << self
    def record(point, file, line)
      return unless file && (file = @absolute[file]).start_with?(ROOT)

      receiver = Module === point.self ? point.self.singleton_class : CLASS_OF.bind_call(point.self)
      home = [@absolute[point.path], point.lineno] if point.event == :call
      @lines[[receiver, point.defined_class, point.method_id, home, file]][line] = true
    end

    def path_of(file)
      file &&= @absolute[file]
      file.delete_prefix(ROOT) if file&.start_with?(ROOT) && !file.include?("/gems/") && File.file?(file)
    end

    # Whether the code on a line has this name. Strings and comments do not count.
    def written?(file, line, name)
      @words[file] ||= Ripper.lex(File.read(file)).to_h { |(at, _), kind, text| [[at, kind, text], true] }
      %i[on_ident on_const on_kw].any? { |kind| @words[file][[line, kind, name.to_s]] }
    end

    # Where the project defines the methods that this one hid from its receiver.
    def overridden(receiver, owner, name)
      later = receiver.ancestors.drop_while { |each| each != owner }.drop(1)
      defining = later.select { |each| each.method_defined?(name, false) || each.private_method_defined?(name, false) }
      places = defining.map { |each| each.instance_method(name).source_location }
      places.filter_map { |file, line| [path_of(file), line] if path_of(file) }
    end

    def write
      targets, outside = [], []
      @lines.each do |(receiver, owner, name, home, file), lines|
        next unless (path = path_of(file))

        classes = name == :initialize ? [Module.instance_method(:name).bind_call(receiver).to_s[/\w+\z/]].compact : []
        callers = lines.keys.select { |line| [name, *classes].any? { |each| written?(file, line, each) } }
        callers.map! { |line| [path, line] }
        if !path_of(home&.first)
          outside.concat(callers.map { |each| [*each, name] })
        elsif written?(*home, name) # else the name is computed, and there is nothing to ask about
          overrides = overridden(receiver, owner, name)
          targets << { path: path_of(home[0]), line: home[1], name: name, callers: callers, overrides: overrides, classes: classes }
        end
      end
      File.write("#{ENV.fetch("TRACES")}/#{Process.pid}.json", JSON.generate(targets: targets, outside: outside))
    end
  end

  tracer = TracePoint.new(:call, :c_call) do |point|
    next record(point, point.path, point.lineno) if point.event == :c_call

    site = caller_locations(2, 1)&.first
    record(point, site&.path, site&.lineno)
  end
  # Handlers run last to first, so this one comes after those in which test frameworks run.
  at_exit do
    tracer.disable
    write
  end
  tracer.enable
end
