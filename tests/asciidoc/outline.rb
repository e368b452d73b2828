# Prints, as JSON, what Asciidoctor finds in each file: a list of [kind, text] pairs.
require 'asciidoctor'
require 'json'

def outline(node, found)
  return node.flatten.compact.each { |part| outline(part, found) } if node.is_a? Array

  case node.context
  when :section then found << ['section', "#{node.level} #{node.instance_variable_get(:@title)}"]
  when :listing, :literal then found << [node.style == 'source' ? 'source' : 'verbatim', node.source]
  when :paragraph then found << ['paragraph', node.source]
  when :admonition then found << ['paragraph', node.source] if node.content_model == :simple
  when :list_item then found << ['item', node.instance_variable_get(:@text) || '']
  when :table
    (node.rows.head + node.rows.body + node.rows.foot).each_with_index do |row, index|
      row.each do |cell|
        found << ['cell', "#{index} #{cell.source}"]
        outline(cell.inner_document, found) if cell.inner_document
      end
    end
  end
  node.blocks.each { |block| outline(block, found) }
end

Asciidoctor::LoggerManager.logger = Asciidoctor::NullLogger.new
puts JSON.generate(ARGV.drop(1).map { |path| [].tap { |found| outline(Asciidoctor.load_file(path, safe: :safe, attributes: JSON.parse(ARGV[0])), found) } })
